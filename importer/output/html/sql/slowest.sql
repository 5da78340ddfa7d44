-- The run's slowest calls on the chosen threads, a few of each procedure.
SELECT c.stable_id_hex, c.name, t.process_id, c.system_thread_id, c.thread_name, c.thread_id,
    s.depth, a.offset_seconds + c.start_seconds, c.inclusive_seconds, c.self_seconds,
    ifnull((SELECT 1.0 * x.excluded_ticks / t.clock_frequency FROM nxp_slow_call x
        WHERE x.trace_id = c.trace_id AND x.source_procedure_id = s.source_procedure_id
            AND x.stack_id = c.stack_id
            AND 1.0 * (x.start_timestamp - t.first_timestamp) / t.clock_frequency = c.start_seconds),
        0),
    c.flags, c.candidates
FROM (
    SELECT *, count(*) OVER () AS candidates
    FROM (
        SELECT *, row_number() OVER (
            PARTITION BY stable_id_hex, name ORDER BY inclusive_seconds DESC) AS place
        FROM v_nxp_slow_calls
        WHERE run_id = :run AND thread_is_chosen(:thread, system_thread_id, thread_name))
    WHERE place <= :each
    ORDER BY inclusive_seconds DESC
    LIMIT :limit) c
JOIN nxp_trace t ON t.id = c.trace_id
LEFT JOIN run_axis a ON a.trace_id = c.trace_id
LEFT JOIN nxp_stack s ON s.id = c.stack_id
ORDER BY c.inclusive_seconds DESC;
