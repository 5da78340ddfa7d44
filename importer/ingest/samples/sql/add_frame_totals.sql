-- Adds the samples after a given one to the totals.
INSERT INTO nxp_sample_frame_total
SELECT sample_thread_id, frame_id, state, sum(spread_ticks IS NOT 0),
    sum(partial AND spread_ticks IS NOT 0), total(ticks),
    total(1.0 * ifnull(spread_ticks, ticks) * ifnull(spread_ticks, ticks))
FROM nxp_sample
WHERE id > ?
GROUP BY sample_thread_id, frame_id, state
ON CONFLICT (sample_thread_id, frame_id, state) DO UPDATE
SET samples = samples + excluded.samples,
    partial_samples = partial_samples + excluded.partial_samples,
    ticks = ticks + excluded.ticks, squared_ticks = squared_ticks + excluded.squared_ticks;
