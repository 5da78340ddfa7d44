-- The threads: those that lost events, then the busiest.
SELECT trim(ifnull(system_thread_id, '?') || ' ' || thread_name) AS "text:Thread",
    process_id AS "text:Process", calls AS "count:Calls", self_seconds AS "time:Traced",
    lost_events AS "count:Lost events", stall_count AS "count:Stalls"
FROM v_nxp_threads
WHERE run_id = :run
ORDER BY lost_events DESC, self_seconds DESC, thread_id;
