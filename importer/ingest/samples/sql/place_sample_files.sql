-- Each sample file of a run, with where it starts on the run's axis.
--
-- The axis starts at the earliest time in a trace, or with none at the start of the earliest file.
-- QueryPerformanceCounter is one clock until the machine restarts. Where it disagrees with the date
-- by over a second, the date serves.
WITH started AS (
    SELECT id AS file_id, 1.0 * start_qpc / qpc_frequency AS qpc_seconds,
        julianday(start_utc) * 86400 AS utc_seconds, 0 AS lead_seconds
    FROM nxp_sample_file
    WHERE run_id = ?1
    UNION ALL
    SELECT NULL, 1.0 * start_qpc / qpc_frequency, julianday(start_utc) * 86400,
        1.0 * (first_timestamp - start_timestamp) / clock_frequency
    FROM nxp_trace
    WHERE run_id = ?1 AND format_version > 2 AND first_timestamp IS NOT NULL
), compared AS (
    SELECT *, qpc_seconds - first_value(qpc_seconds) OVER run AS by_qpc,
        round(utc_seconds - first_value(utc_seconds) OVER run, 3) AS by_utc
    FROM started
    WINDOW run AS (ORDER BY file_id, utc_seconds)
), placed AS (
    SELECT *, lead_seconds + CASE WHEN abs(by_qpc - by_utc) > 1 THEN by_utc
        ELSE coalesce(by_qpc, by_utc, 0) END AS seconds
    FROM compared
)
SELECT file_id,
    seconds - coalesce((SELECT min(seconds) FROM placed WHERE file_id IS NULL),
        (SELECT min(seconds) FROM placed))
FROM placed
WHERE file_id IS NOT NULL;
