-- The first marks in a stretch of time, on any thread.
SELECT a.offset_seconds + m.time_seconds AS time, ifnull(m.text, '(lost)')
FROM v_nxp_marks m
JOIN run_axis a ON a.trace_id = m.trace_id
WHERE m.run_id = :run AND time BETWEEN :from AND :to
ORDER BY time
LIMIT :limit;
