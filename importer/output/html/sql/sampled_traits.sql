-- The same, as far as samples tell. Other code than a procedure can follow itself on a stack merely
-- because two functions share a name.
SELECT h.code_id, max(h.threads), c.kind = 'procedure' AND EXISTS (SELECT * FROM nxp_sample_edge e
    WHERE e.caller_code_id = h.code_id AND e.callee_code_id = h.code_id), 0
FROM (
    SELECT code_id, count(*) AS threads
    FROM v_nxp_sampled_thread_hotspots
    WHERE run_id = :run AND thread_is_chosen(:thread, system_thread_id, thread_name)
    GROUP BY code_id, repetition) h
JOIN nxp_sample_code c ON c.id = h.code_id
GROUP BY h.code_id;
