-- The frames and the marks of the chosen threads from :from to :to, track by track, in order of
-- time on the run's axis. A thread's first frame has no known start, and is left out.
SELECT is_mark, thread_id, t.process_id, system_thread_id, thread_name,
    (SELECT name FROM nxp_module m WHERE m.trace_id = t.id
        ORDER BY name NOT LIKE '%.exe', source_module_id LIMIT 1),
    text, a.offset_seconds + start_seconds AS start, a.offset_seconds + end_seconds AS finish
FROM (
    SELECT 0 AS is_mark, trace_id, thread_id, system_thread_id, thread_name,
        'frame ' || frame_number AS text, start_seconds, end_seconds
    FROM v_nxp_frames WHERE run_id = :run AND start_seconds IS NOT NULL
    UNION ALL
    SELECT 1, trace_id, thread_id, system_thread_id, thread_name, ifnull(text, '(lost text)'),
        time_seconds, time_seconds
    FROM v_nxp_marks WHERE run_id = :run)
JOIN nxp_trace t ON t.id = trace_id
JOIN run_axis a USING (trace_id)
WHERE thread_is_chosen(:thread, system_thread_id, thread_name)
    AND start < :to AND (finish > :from OR start >= :from)
ORDER BY thread_id, is_mark, start;
