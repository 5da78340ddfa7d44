-- What one trace's procedure numbers stand for.
SELECT source_procedure_id, stable_id_hex, name FROM nxp_procedure WHERE trace_id = :trace;
