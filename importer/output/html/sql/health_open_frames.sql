-- The calls that never ended, innermost first on each thread: after a crash, that is where.
SELECT name AS "text:Procedure",
    trim(ifnull(system_thread_id, '?') || ' ' || thread_name) AS "text:Thread",
    depth AS "count:Depth", self_seconds AS "time:Self so far",
    replace(reason, '_', ' ') AS "text:Cut off by"
FROM v_nxp_open_frames
WHERE run_id = :run
ORDER BY thread_id, fiber, depth DESC;
