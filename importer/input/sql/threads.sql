-- The run's threads, traced or sampled, busiest first, and whether --thread picks each.
SELECT system_thread_id, thread_name, thread_is_chosen(:thread, system_thread_id, thread_name)
FROM (
    SELECT system_thread_id, thread_name, 0 AS running_seconds, self_seconds, thread_id
    FROM v_nxp_threads WHERE run_id = :run
    UNION ALL
    SELECT system_thread_id, thread_name, running_seconds, 0, NULL
    FROM v_nxp_sampled_threads WHERE run_id = :run)
GROUP BY system_thread_id, thread_name
ORDER BY total(running_seconds) DESC, total(self_seconds) DESC, min(thread_id);
