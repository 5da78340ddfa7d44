-- Copies the samples that overlap the window from ?2 to ?3 seconds, each cut to it.
INSERT INTO nxp_sample
WITH bounds AS (
    SELECT h.id,
        CAST(round(f.start_qpc + (?2 - f.offset_seconds) * f.qpc_frequency) AS INTEGER) AS low,
        CAST(round(f.start_qpc + (?3 - f.offset_seconds) * f.qpc_frequency) AS INTEGER) AS high
    FROM nxp_sample_thread h
    JOIN nxp_sample_file f ON f.id = h.file_id
    WHERE f.run_id = ?1
)
SELECT x.id, x.sample_thread_id, x.frame_id, min(x.qpc, high),
    min(x.qpc, high) - max(x.qpc - x.ticks, low), x.state, x.partial, x.spread_ticks
FROM main.nxp_sample x
CROSS JOIN bounds b ON b.id = x.sample_thread_id
WHERE x.qpc > (SELECT min(low) FROM bounds) AND x.qpc - x.ticks < (SELECT max(high) FROM bounds)
    AND x.qpc > low AND x.qpc - x.ticks < high;
