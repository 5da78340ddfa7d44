-- Each caller and callee over all the run's traces, with the calls that never ended. Indirect calls
-- have a row of their own, and so have those that may be.
WITH edge AS (
    SELECT v.*, ifnull(v.indirect_calls, v.calls) AS far_calls,
        CASE WHEN v.indirect_calls IS NULL THEN v.untimed_calls
            ELSE e.indirect_calls - e.indirect_timed_calls END AS far_untimed_calls,
        CASE WHEN v.indirect_calls IS NULL THEN v.inclusive_seconds
            ELSE 1.0 * e.indirect_ticks / t.clock_frequency END AS far_seconds
    FROM v_nxp_call_edges v
    CROSS JOIN nxp_call_edge e USING (trace_id, caller_procedure_id, callee_procedure_id)
    CROSS JOIN nxp_trace t ON t.id = v.trace_id
    WHERE v.run_id = :run
)
SELECT caller_id, caller_name, callee_id, callee_name, indirect, sum(calls), sum(untimed_calls),
    total(seconds), sum(open_frames), 0, 0, 0, 0
FROM (
    SELECT caller_stable_id_hex AS caller_id, caller_name, callee_stable_id_hex AS callee_id,
        callee_name, 0 AS indirect, calls - far_calls AS calls,
        untimed_calls - far_untimed_calls AS untimed_calls,
        inclusive_seconds - far_seconds AS seconds, 0 AS open_frames
    FROM edge WHERE calls > far_calls
    UNION ALL
    SELECT caller_stable_id_hex, caller_name, callee_stable_id_hex, callee_name, 1, far_calls,
        far_untimed_calls, far_seconds, 0
    FROM edge WHERE far_calls > 0
    UNION ALL
    SELECT caller.stable_id_hex, caller.name, f.stable_id_hex, f.name, own.indirect IS NOT 0, 0, 0,
        0, 1
    FROM v_nxp_open_frames f
    CROSS JOIN v_nxp_stacks own ON own.stack_id = f.stack_id
    CROSS JOIN v_nxp_stacks caller ON caller.stack_id = own.parent_id
    WHERE f.run_id = :run)
GROUP BY caller_id, caller_name, callee_id, callee_name, indirect
ORDER BY caller_id, caller_name, callee_id, callee_name, indirect;
