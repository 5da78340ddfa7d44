-- Each procedure's completed calls on all threads.
SELECT stable_id_hex, name, calls, unwind_returns, untimed_calls, self_seconds, inclusive_seconds,
    average_seconds, overhead_seconds, counted_calls
FROM v_nxp_hotspots
WHERE run_id = :run;
