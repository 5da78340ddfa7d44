-- A trace's open frames, outermost first, in the columns of timeline_calls.sql. One lasts until
-- its thread was last seen if it was surely open then, and otherwise has only its start.
SELECT f.thread_id, f.fiber, f.depth, f.source_procedure_id, f.start_timestamp,
    CASE WHEN f.reason = 'trace_end' OR (f.reason = 'stack_end' AND f.fiber = h.fiber)
        THEN h.last_timestamp - f.start_timestamp ELSE 0 END, 0
FROM nxp_open_frame f
JOIN nxp_thread h ON h.id = f.thread_id
WHERE f.trace_id = :trace
ORDER BY f.depth;
