-- The sampled stacks of the chosen threads, each after its parent. With :waits, only those that
-- lead to a wait.
SELECT stack_id, parent_id, code_id, sum(samples), total(running_seconds), total(waiting_seconds)
FROM v_nxp_sampled_stacks
WHERE run_id = :run AND (:waits IS NULL OR inclusive_waiting_seconds > 0)
    AND thread_is_chosen(:thread, system_thread_id, thread_name)
GROUP BY stack_id
ORDER BY stack_id;
