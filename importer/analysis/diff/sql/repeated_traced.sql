-- Each procedure's self time, inclusive time and calls in each repetition, on the chosen threads.
SELECT stable_id_hex, name, t.repetition, total(self_seconds), total(inclusive_seconds), total(calls)
FROM (
    SELECT trace_id, stable_id_hex, name, self_seconds, inclusive_seconds, calls
    FROM v_nxp_thread_totals
    WHERE run_id = :run AND thread_is_chosen(:thread, system_thread_id, thread_name)
    UNION ALL
    SELECT trace_id, stable_id_hex, name, self_seconds, 0, 0
    FROM v_nxp_open_frames
    WHERE run_id = :run AND thread_is_chosen(:thread, system_thread_id, thread_name))
JOIN nxp_trace t ON t.id = trace_id
GROUP BY stable_id_hex, name, t.repetition;
