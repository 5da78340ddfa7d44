-- The spread of each procedure's durations. It is kept for all threads together only.
SELECT stable_id_hex, name, min_seconds, p50_seconds, p90_seconds, p99_seconds, max_seconds
FROM v_nxp_percentiles
WHERE run_id = :run AND :thread IS NULL;
