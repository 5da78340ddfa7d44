-- The traces that have single calls with start times.
SELECT t.id, t.first_call_id, t.last_call_id, t.first_timestamp, t.clock_frequency, a.offset_seconds
FROM nxp_trace t
JOIN run_axis a ON a.trace_id = t.id
WHERE t.run_id = :run AND t.has_calls
ORDER BY t.id;
