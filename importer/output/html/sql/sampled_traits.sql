-- The same, as far as samples tell.
SELECT h.code_id, count(*), EXISTS (SELECT * FROM nxp_sample_edge e
    WHERE e.caller_code_id = h.code_id AND e.callee_code_id = h.code_id)
FROM v_nxp_sampled_thread_hotspots h
WHERE h.run_id = :run AND thread_is_chosen(:thread, h.system_thread_id, h.thread_name)
GROUP BY h.code_id;
