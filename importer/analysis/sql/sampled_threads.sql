-- One row that sums up the samples of the chosen threads, after whether any thread has some.
SELECT count(*) > 0, sum(chosen), sum(chosen * samples), sum(chosen * waiting_samples),
    sum(chosen * profiler_samples), sum(chosen * partial_samples), total(chosen * running_seconds),
    total(chosen * waiting_seconds), total(chosen * profiler_seconds)
FROM (
    SELECT *, thread_is_chosen(:thread, system_thread_id, thread_name) AS chosen
    FROM v_nxp_sampled_threads
    WHERE run_id = :run AND samples + waiting_samples + profiler_samples > 0);
