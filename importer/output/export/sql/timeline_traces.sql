-- The traces that have a timeline, and where each one's earliest time lies on an axis for them all.
SELECT t.id, t.process_id, a.offset_seconds, t.first_call_id, t.last_call_id,
    (SELECT name FROM nxp_module m WHERE m.trace_id = t.id
        ORDER BY name NOT LIKE '%.exe', source_module_id LIMIT 1)
FROM nxp_trace t
JOIN run_axis a ON a.trace_id = t.id
WHERE t.run_id = :run AND t.has_calls
ORDER BY a.offset_seconds, t.id;
