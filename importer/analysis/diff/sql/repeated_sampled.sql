-- Each piece of code's running time, and all the time beneath it, in each repetition, on the chosen
-- threads.
SELECT code_id, repetition, total(running_seconds),
    total(inclusive_running_seconds + inclusive_waiting_seconds)
FROM v_nxp_sampled_thread_hotspots
WHERE run_id = :run AND thread_is_chosen(:thread, system_thread_id, thread_name)
GROUP BY code_id, repetition;
