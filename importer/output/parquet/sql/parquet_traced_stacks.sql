-- The procedure, and then the table's own columns.
SELECT stable_id_hex, name, stack_id, parent_id, depth, calls, self_seconds, inclusive_seconds,
    NULL, NULL, NULL, indirect
FROM v_nxp_stacks
WHERE run_id = :run
ORDER BY stack_id;
