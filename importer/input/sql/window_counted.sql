-- Lists the procedures that `auto` mode stopped timing before the window's end, :to.
CREATE TEMP TABLE window_counted AS
SELECT DISTINCT s.trace_id, s.source_procedure_id
FROM nxp_counting_switch s
JOIN nxp_trace t ON t.id = s.trace_id
JOIN run_axis a ON a.trace_id = t.id
WHERE t.run_id = :run
    AND a.offset_seconds + 1.0 * (s.timestamp - t.first_timestamp) / t.clock_frequency < :to;
