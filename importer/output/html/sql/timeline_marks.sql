-- The marks in the window, on the chosen threads. Where not all fit, each text's first ones stay.
SELECT thread_id, time, text, count(*) OVER ()
FROM (
    SELECT m.thread_id, a.offset_seconds + m.time_seconds AS time, ifnull(m.text, '(lost)') AS text,
        row_number() OVER (PARTITION BY m.text ORDER BY a.offset_seconds + m.time_seconds) AS place
    FROM v_nxp_marks m
    JOIN run_axis a ON a.trace_id = m.trace_id
    WHERE m.run_id = :run AND time BETWEEN :from AND :to
        AND thread_is_chosen(:thread, m.system_thread_id, m.thread_name))
ORDER BY place, time
LIMIT :limit;
