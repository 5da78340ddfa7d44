-- The stretches of time that each repetition's files cover, in order and cut to the window, and how
-- much of each was paused.
--
-- A trace without events, or of format 2, is not on the run's axis. Its clock places it among the
-- others. A window has single samples at hand, and those show where the pauses were.
WITH traces AS (
    SELECT t.repetition,
        a.offset_seconds - 1.0 * (first_timestamp - start_timestamp) / clock_frequency AS on_axis,
        ifnull(1.0 * start_qpc / qpc_frequency, 1.0 * start_timestamp / clock_frequency) AS on_clock,
        1.0 * (CASE WHEN window_timestamp THEN max(window_timestamp, start_timestamp)
            WHEN mode = 'flight' THEN first_timestamp ELSE start_timestamp END
            - start_timestamp) / clock_frequency AS low,
        1.0 * (max(ifnull(end_timestamp, last_timestamp), ifnull(last_timestamp, end_timestamp))
            - start_timestamp) / clock_frequency AS high
    FROM nxp_trace t
    LEFT JOIN run_axis a ON a.trace_id = t.id
    WHERE t.run_id = :run AND (format_version > 2 OR NOT :windowed)
), files AS (
    SELECT *, 1.0 * start_qpc / qpc_frequency AS on_clock
    FROM nxp_sample_file WHERE run_id = :run AND requested_hz > 0
), parts AS (
    SELECT *, 0 AS paused FROM traces
    UNION ALL
    SELECT repetition, offset_seconds, on_clock,
        1.0 * max(ifnull(window_start_qpc, 0) - start_qpc, 0) / qpc_frequency,
        1.0 * (last_qpc - start_qpc) / qpc_frequency, 1.0 * paused_ticks / qpc_frequency
    FROM files
    UNION ALL
    SELECT repetition, offset_seconds, on_clock, 1.0 * (x.qpc - x.ticks - start_qpc) / qpc_frequency,
        1.0 * (x.qpc - start_qpc) / qpc_frequency, 0
    FROM (SELECT 1 FROM files WHERE :windowed AND paused_ticks > 0 LIMIT 1)
    CROSS JOIN nxp_sample x
    CROSS JOIN nxp_sample_thread h ON h.id = x.sample_thread_id
    CROSS JOIN files f ON f.id = h.file_id AND f.paused_ticks > 0
), placed AS (
    SELECT *, ifnull(on_axis,
        on_clock + ifnull(min(on_axis - on_clock) OVER (PARTITION BY repetition), 0)) AS start
    FROM parts
)
SELECT repetition, max(start + low, :from) AS low_seconds, min(start + high, :to) AS high_seconds,
    paused
FROM placed
WHERE low_seconds <= high_seconds
ORDER BY repetition, low_seconds;
