-- Each piece of code's sampled time on the chosen threads. The margins are squared.
SELECT code_id, sum(samples), sum(inclusive_samples), total(running_seconds),
    total(inclusive_running_seconds), total(library_running_seconds), total(waiting_seconds),
    total(inclusive_waiting_seconds), total(library_waiting_seconds),
    total(margin_seconds * margin_seconds),
    total(inclusive_margin_seconds * inclusive_margin_seconds)
FROM v_nxp_sampled_thread_hotspots
WHERE run_id = :run AND thread_is_chosen(:thread, system_thread_id, thread_name)
GROUP BY code_id;
