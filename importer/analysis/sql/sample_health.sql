-- How far to trust the run's samples. There is no row unless a sampler was asked to take some.
--
-- The last two columns count the traced processes that the sampler did not watch for nearly as long
-- as they were traced, and the sampled ones that ran instrumented code for longer than that.
WITH traced AS (
    SELECT process_id, total(elapsed_seconds) AS seconds
    FROM v_nxp_trace_summary WHERE run_id = :run GROUP BY process_id
), sampled AS (
    SELECT process_id, total(sampled_seconds) AS seconds
    FROM v_nxp_sample_files WHERE run_id = :run AND requested_hz > 0 GROUP BY process_id
), instrumented AS (
    SELECT process_id, max(inclusive_running_seconds + inclusive_waiting_seconds) AS seconds
    FROM v_nxp_sampled_thread_hotspots
    WHERE run_id = :run AND stable_id_hex IS NOT NULL GROUP BY process_id
)
SELECT files, requested_hz, achieved_hz, samples + waiting_samples + profiler_samples,
    missed_samples, starved_files, incomplete_files, damaged_files, missing_images,
    mismatched_images,
    (SELECT count(*) FROM traced t LEFT JOIN sampled s USING (process_id)
        WHERE ifnull(s.seconds, 0) < 0.9 * t.seconds - 0.05),
    (SELECT count(*) FROM instrumented s LEFT JOIN traced t USING (process_id)
        WHERE ifnull(t.seconds, 0) < 0.9 * s.seconds - 0.05)
FROM v_nxp_sample_summary
WHERE run_id = :run AND requested_hz > 0;
