-- The run's traced threads that have times, trace by trace and in the order that they began.
SELECT t.id, t.first_timestamp, t.clock_frequency, a.offset_seconds,
    max(ifnull(t.end_timestamp, 0), t.last_timestamp), h.id, ifnull(h.same_as, h.id),
    max(ifnull(h.start_timestamp, h.first_timestamp), ifnull(t.window_timestamp, 0)),
    CASE WHEN h.ended THEN h.last_timestamp END, t.repetition, t.process_id, h.system_thread_id,
    thread_is_chosen(:thread, h.system_thread_id, h.name), h.name
FROM nxp_trace t
JOIN run_axis a ON a.trace_id = t.id
JOIN nxp_thread h ON h.trace_id = t.id
WHERE t.run_id = :run AND ifnull(h.start_timestamp, h.first_timestamp) IS NOT NULL
ORDER BY t.id, h.start_timestamp IS NULL, h.start_timestamp, h.source_thread_id;
