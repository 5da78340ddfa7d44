-- How each watched thread spent its life, the busiest first.
SELECT trim(ifnull(thread_id, '?') || ' ' || thread_name) AS "text:Thread",
    process_id AS "text:Process", elapsed_seconds AS "time:Elapsed",
    running_seconds AS "time:Running", queued_seconds AS "time:Queued",
    waiting_seconds AS "time:Waiting", profiler_seconds AS "time:In the profiler"
FROM v_nxp_thread_times
WHERE run_id = :run
ORDER BY running_seconds DESC, sample_thread_id;
