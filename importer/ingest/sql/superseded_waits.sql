-- Drops the open waits of a trace's process that ended after all, or that a later snapshot has too.
WITH still_open AS (
    SELECT o.* FROM nxp_trace own
    JOIN nxp_trace t ON t.run_id = own.run_id AND t.process_id = own.process_id
        AND t.start_timestamp = own.start_timestamp
    JOIN nxp_open_wait o ON o.trace_id = t.id
    WHERE own.id = ?1
), longest AS (
    SELECT trace_id, system_thread_id, start_timestamp, max(ticks)
    FROM still_open GROUP BY system_thread_id, start_timestamp
)
DELETE FROM nxp_open_wait
WHERE (trace_id, system_thread_id, start_timestamp) IN (
    SELECT trace_id, system_thread_id, start_timestamp FROM still_open
    EXCEPT SELECT trace_id, system_thread_id, start_timestamp FROM longest
    UNION ALL
    SELECT o.trace_id, o.system_thread_id, o.start_timestamp
    FROM (SELECT min(ticks) / 2 AS ticks FROM still_open GROUP BY NULL) least
    CROSS JOIN nxp_wait w ON w.ticks >= least.ticks
    CROSS JOIN nxp_thread h ON h.id = w.thread_id AND h.trace_id IN (
        SELECT t.id FROM nxp_trace own JOIN nxp_trace t USING (run_id, process_id, start_timestamp)
        WHERE own.id = ?1)
    CROSS JOIN nxp_open_wait o ON o.trace_id IN (SELECT trace_id FROM still_open)
        AND o.system_thread_id = h.system_thread_id
        AND o.start_timestamp < w.start_timestamp + w.ticks
        AND o.start_timestamp + o.ticks > w.start_timestamp);
