-- The samples that overlap a stretch of time, thread by thread. Each has the program's topmost
-- code, the library function that this code called, and the line of that code.
WITH RECURSIVE inside AS (
    SELECT v.*, x.frame_id
    FROM v_nxp_samples v
    JOIN nxp_sample x ON x.id = v.sample_id
    WHERE v.run_id = :run AND v.time_seconds > :from AND v.time_seconds - v.seconds < :to
), climb (top_id, frame_id, called_id, steps) AS (
    SELECT DISTINCT frame_id, frame_id, CASE WHEN owner_code_id IS NULL THEN code_id END, 0
    FROM inside
    UNION ALL
    SELECT c.top_id, f.parent_id, s.code_id, c.steps + 1
    FROM climb c
    JOIN nxp_sample_frame f ON f.id = c.frame_id
    JOIN nxp_sample_stack s ON s.id = f.stack_id AND s.code_id <> s.owner_code_id
), owner AS (
    SELECT top_id, frame_id, called_id, max(steps) FROM climb GROUP BY top_id
)
SELECT i.process_id, i.system_thread_id, i.time_seconds, i.seconds, i.state, i.owner_code_id,
    o.called_id, i.thread_name, a.outer_file, a.outer_line, i.samples
FROM inside i
JOIN owner o ON o.top_id = i.frame_id
LEFT JOIN nxp_sample_frame f ON f.id = o.frame_id
LEFT JOIN nxp_sample_address a ON a.id = f.address_id
ORDER BY i.sample_thread_id;
