-- What a trace's procedure numbers stand for.
SELECT source_procedure_id, stable_id_hex, name FROM v_nxp_procedures WHERE trace_id = :trace;
