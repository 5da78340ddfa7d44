-- The procedures that were seen to call one of which calls were only counted.
SELECT DISTINCT caller_stable_id_hex, caller_name
FROM v_nxp_call_edges
WHERE run_id = :run AND (trace_id, callee_procedure_id) IN (
    SELECT trace_id, source_procedure_id FROM v_nxp_procedure_totals
    WHERE run_id = :run AND counted_calls > 0);
