-- The run's traces that have single calls, in order of their place on its axis.
SELECT t.id, t.process_id, t.first_timestamp, ifnull(a.offset_seconds, 0), t.clock_frequency,
    t.packed, t.format_version = 2, t.first_call_id, t.last_call_id,
    ifnull((SELECT min(timestamp) FROM nxp_counting_switch
        WHERE trace_id = t.id AND marks_calls = 0), 0x7FFFFFFFFFFFFFFF),
    (SELECT name FROM nxp_module m WHERE m.trace_id = t.id
        ORDER BY name NOT LIKE '%.exe', source_module_id LIMIT 1)
FROM nxp_trace t
LEFT JOIN run_axis a ON a.trace_id = t.id
WHERE t.run_id = :run AND t.has_calls AND :trace IN (0, t.id)
ORDER BY a.offset_seconds, t.id;
