-- The run's call stacks, each after its parent.
SELECT stack_id, parent_id, stable_id_hex, name, indirect, calls, unwind_returns, untimed_calls,
    inclusive_seconds, self_seconds, open_frames, open_self_seconds
FROM v_nxp_stacks
WHERE run_id = :run
ORDER BY stack_id;
