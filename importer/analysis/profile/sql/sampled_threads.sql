-- One row that sums up the samples of the chosen threads, after whether any thread has some.
SELECT count(*) > 0, sum(chosen * samples), sum(chosen * waiting_samples),
    sum(chosen * profiler_samples), sum(chosen * partial_samples), total(chosen * running_seconds),
    total(chosen * waiting_seconds), total(chosen * profiler_seconds),
    -- The squares of the waiting samples. Format 1 takes those to be all alike.
    sum(chosen * (
        SELECT total(x.squared_ticks) / f.qpc_frequency / f.qpc_frequency FROM nxp_sample_file f
        LEFT JOIN nxp_sample_frame_total x ON x.sample_thread_id = h.sample_thread_id AND x.state = 1
        WHERE f.id = h.file_id AND f.format_version > 1))
FROM (
    SELECT *, thread_is_chosen(:thread, system_thread_id, thread_name) AS chosen
    FROM v_nxp_sampled_threads
    WHERE run_id = :run AND samples + waiting_samples + profiler_samples + running_seconds
        + waiting_seconds > 0) h;
