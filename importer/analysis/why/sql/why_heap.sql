-- The rows of one thread's allocations that overlap a stretch of the run's axis, in nanoseconds.
SELECT origin_ns, tick_ns, entries
FROM (
    SELECT 1e9 * (a.offset_seconds + 1.0 * (l.first_timestamp - t.first_timestamp)
            / t.clock_frequency) AS origin_ns,
        1e9 / t.clock_frequency AS tick_ns, l.last_timestamp - l.first_timestamp AS ticks, l.entries
    FROM nxp_thread h
    JOIN nxp_trace t ON t.id = h.trace_id
    JOIN run_axis a ON a.trace_id = t.id
    JOIN nxp_heap_log l ON l.thread_id = h.id
    WHERE :id IN (h.id, h.same_as))
WHERE origin_ns <= :to + 1 AND origin_ns + ticks * tick_ns >= :from - 2;
