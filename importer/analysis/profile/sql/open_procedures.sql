-- Each procedure's calls that never ended, on the chosen threads.
SELECT stable_id_hex, name, count(*), total(self_seconds)
FROM v_nxp_open_frames
WHERE run_id = :run AND thread_is_chosen(:thread, system_thread_id, thread_name)
GROUP BY stable_id_hex, name;
