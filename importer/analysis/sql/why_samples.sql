-- The samples that overlap a stretch of time, thread by thread. Each has the program's topmost
-- code, the library function that this code called, and its line.
WITH RECURSIVE inside AS (
    SELECT * FROM v_nxp_samples
    WHERE run_id = :run AND time_seconds > :from AND time_seconds - seconds < :to
), climb (top_id, parent_id, code_id, depth) AS (
    SELECT id, parent_id, code_id, depth FROM nxp_sample_stack
    WHERE id IN (SELECT stack_id FROM inside) AND code_id IS NOT owner_code_id
    UNION ALL
    SELECT c.top_id, s.parent_id, s.code_id, s.depth
    FROM climb c
    JOIN nxp_sample_stack s ON s.id = c.parent_id AND s.code_id <> s.owner_code_id
), called AS (
    SELECT top_id, code_id, min(depth) FROM climb GROUP BY top_id
)
SELECT i.process_id, i.system_thread_id, i.time_seconds, i.seconds, i.state, i.owner_code_id,
    c.code_id, i.thread_name, a.outer_file, a.outer_line
FROM inside i
LEFT JOIN called c ON c.top_id = i.stack_id
LEFT JOIN nxp_sample_address a ON a.id = i.address_id
ORDER BY i.sample_thread_id;
