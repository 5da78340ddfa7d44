-- The heap of the trace with the highest peak, on the run's axis, in at most :limit stretches.
WITH chosen AS (
    SELECT trace_id, min(start_seconds) AS first, max(start_seconds + seconds) AS last,
        count(*) OVER () AS traces
    FROM v_nxp_heap_levels
    WHERE run_id = :run
    GROUP BY trace_id
    ORDER BY max(most_bytes) DESC
    LIMIT 1
), parted AS (
    SELECT l.*, c.traces, CAST((l.start_seconds - c.first) / (c.last - c.first) * :limit AS INT) AS part
    FROM chosen c JOIN v_nxp_heap_levels l ON l.trace_id = c.trace_id
), ended AS (
    SELECT *, first_value(live_bytes) OVER (PARTITION BY part ORDER BY start_seconds DESC) AS end_bytes
    FROM parted
)
SELECT a.offset_seconds + min(e.start_seconds), a.offset_seconds + max(e.start_seconds + e.seconds),
    max(e.most_bytes), e.end_bytes, e.traces
FROM ended e
JOIN run_axis a ON a.trace_id = e.trace_id
GROUP BY e.part
ORDER BY e.part;
