-- A trace's call stacks. A root has the parent 0. The last column is 1 if the
-- procedure was only counted from some time before :until, on the run's axis.
SELECT s.stack_id, s.parent_id, s.stable_id_hex, s.name, s.indirect IS NOT 0,
    s.source_procedure_id IN (
        SELECT c.source_procedure_id
        FROM nxp_counting_switch c
        JOIN nxp_trace t ON t.id = c.trace_id
        WHERE c.trace_id = :trace
            AND (SELECT offset_seconds FROM run_axis WHERE trace_id = :trace)
                + 1.0 * (c.timestamp - t.first_timestamp) / t.clock_frequency < :until)
FROM v_nxp_stacks s
WHERE s.trace_id = :trace;
