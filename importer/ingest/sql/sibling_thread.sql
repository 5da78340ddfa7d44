-- Points thread ?1 at its first row in the earlier snapshots of its process.
--
-- Without a process record, the moment at which the capture began tells the process. Windows reuses
-- a thread's id, so one that ended before the other began is another thread.
UPDATE nxp_thread SET same_as = (
    SELECT ifnull(o.same_as, o.id)
    FROM nxp_trace t
    JOIN nxp_trace s ON s.run_id = t.run_id AND s.process_id = t.process_id AND s.id < t.id
        AND (s.mode = 'flight' OR s.window_timestamp IS NOT NULL) AND s.repetition = t.repetition
        AND ifnull(s.process_created = t.process_created,
            s.start_timestamp = t.start_timestamp AND s.start_utc = t.start_utc)
    JOIN nxp_thread o ON o.trace_id = s.id AND o.system_thread_id = nxp_thread.system_thread_id
    WHERE t.id = nxp_thread.trace_id
        AND NOT EXISTS (SELECT 1 FROM nxp_thread e
            WHERE (e.id = ifnull(o.same_as, o.id) OR e.same_as = ifnull(o.same_as, o.id))
                AND e.ended AND e.last_timestamp < nxp_thread.start_timestamp)
    ORDER BY s.id DESC, o.id LIMIT 1)
WHERE id = ?1;
