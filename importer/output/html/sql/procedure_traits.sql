-- What explains a procedure's totals: on how many of the chosen threads it ran, and whether it was
-- ever under way twice on one stack.
SELECT p.stable_id_hex, p.name, count(DISTINCT ifnull(h.same_as, h.id)),
    max(x.inclusive_ticks > x.once_ticks)
FROM nxp_thread_total x
CROSS JOIN nxp_thread h ON h.id = x.thread_id
CROSS JOIN v_nxp_procedures p ON p.trace_id = h.trace_id
    AND p.source_procedure_id = x.source_procedure_id
WHERE p.run_id = :run AND thread_is_chosen(:thread, h.system_thread_id, h.name)
GROUP BY p.stable_id_hex, p.name;
