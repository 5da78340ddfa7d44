-- The columns of hotspots.sql, for the chosen threads.
SELECT stable_id_hex, name, sum(calls), sum(unwind_returns), sum(untimed_calls), sum(self_seconds),
    sum(inclusive_seconds), sum(average_seconds * timed_calls) / sum(timed_calls),
    sum(overhead_seconds), sum(counted_calls)
FROM v_nxp_thread_totals
WHERE run_id = :run AND thread_is_chosen(:thread, system_thread_id, thread_name)
GROUP BY stable_id_hex, name;
