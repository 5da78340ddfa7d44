-- Where the earliest time of each trace that has start times lies on one axis for its whole run.
--
-- QueryPerformanceCounter is one clock for all processes, until the machine restarts. Where it
-- disagrees with the date by over a second, the traces are from different boots and the date serves.
CREATE TEMP VIEW run_axis AS
WITH started AS (
    SELECT id, run_id, 1.0 * start_qpc / qpc_frequency AS qpc_seconds,
        julianday(start_utc) * 86400 AS utc_seconds,
        1.0 * (first_timestamp - start_timestamp) / clock_frequency AS lead_seconds
    FROM nxp_trace
    WHERE format_version > 2 AND first_timestamp IS NOT NULL
), compared AS (
    SELECT *, qpc_seconds - first_value(qpc_seconds) OVER run AS by_qpc,
        round(utc_seconds - first_value(utc_seconds) OVER run, 3) AS by_utc
    FROM started
    WINDOW run AS (PARTITION BY run_id ORDER BY id)
), placed AS (
    SELECT *, lead_seconds + CASE WHEN abs(by_qpc - by_utc) > 1 THEN by_utc
        ELSE coalesce(by_qpc, by_utc, 0) END AS seconds
    FROM compared
)
SELECT id AS trace_id, seconds - min(seconds) OVER (PARTITION BY run_id) AS offset_seconds
FROM placed;

-- The open frames, of which a window of time hides none.
CREATE TEMP VIEW run_open_frame AS SELECT * FROM nxp_open_frame;
