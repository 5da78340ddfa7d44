-- A trace's call stacks. A root has the parent 0.
SELECT s.id, s.parent_id, p.stable_id_hex, p.name
FROM nxp_stack s
CROSS JOIN v_nxp_procedures p ON p.trace_id = s.trace_id
    AND p.source_procedure_id = s.source_procedure_id
WHERE s.trace_id = :trace;
