-- Where each recorded stack was in the program's own code, and whether that was taking a mutex of
-- winpthreads. Those of one place come together.
WITH RECURSIVE library (top_id, stack_id) AS (
    SELECT DISTINCT stack_id, stack_id FROM v_nxp_recorded_stacks WHERE run_id = :run
    UNION ALL
    SELECT l.top_id, s.parent_id
    FROM library l JOIN nxp_sample_stack s ON s.id = l.stack_id AND s.code_id <> s.owner_code_id
)
SELECT v.trace_id, v.source_stack_id, v.code_id, v.source_file, v.source_line,
    ifnull(a.inlined_name GLOB '*thread*_mutex_lock*', 0) OR v.stack_id IN (
        SELECT l.top_id FROM library l
        JOIN nxp_sample_stack s ON s.id = l.stack_id
        JOIN nxp_sample_code c ON c.id = s.code_id
        WHERE c.name GLOB 'pthread_mutex_*lock*' OR c.name GLOB 'pthread_rwlock_*lock'
    ) AS is_in_lock
FROM v_nxp_recorded_stacks v
JOIN nxp_sample_frame f ON f.id = v.frame_id
JOIN nxp_sample_address a ON a.id = f.owner_address_id
WHERE v.run_id = :run AND (EXISTS (SELECT 1 FROM nxp_wait) OR EXISTS (SELECT 1 FROM nxp_open_wait)
    OR EXISTS (SELECT 1 FROM nxp_thread_start))
ORDER BY v.code_id, v.source_file, v.source_line, is_in_lock;
