-- Deletes the open frames, on the threads of trace ?1 in any snapshot, that another snapshot has.
--
-- The other must reach at least as far, and hold the frame: it saw the entry, or it inherits. Of two
-- that end together, the one that reaches further back is kept.
WITH thread_rows AS (
    SELECT o.*, ifnull(o.same_as, o.id) AS first_id, t.window_timestamp IS NOT NULL AS inherits
    FROM nxp_thread h
    JOIN nxp_thread o ON o.id = h.same_as OR o.same_as = h.same_as
    JOIN nxp_trace t ON t.id = o.trace_id
    WHERE h.trace_id = ?1
)
DELETE FROM nxp_open_frame WHERE id IN (
    SELECT f.id
    FROM thread_rows a
    JOIN thread_rows b ON b.first_id = a.first_id AND ?1 IN (a.trace_id, b.trace_id)
        AND b.first_timestamp <= a.last_timestamp
        AND (b.last_timestamp, -b.first_timestamp, -b.id)
            > (a.last_timestamp, -a.first_timestamp, -a.id)
    JOIN nxp_open_frame f ON f.trace_id = a.trace_id AND f.thread_id = a.id
    WHERE b.inherits OR f.start_timestamp >= b.first_timestamp)
AND reason IN ('trace_end', 'stack_end');
