-- Each caller and callee that samples saw, on all threads.
SELECT caller_code_id, callee_code_id, 0, 0, 0, 0, 0, 0,
    sum(samples), total(running_seconds), total(waiting_seconds)
FROM v_nxp_sampled_edges
WHERE run_id = :run
GROUP BY caller_code_id, callee_code_id;
