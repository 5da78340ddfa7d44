-- The procedures whose count in the window is too low, since counted calls have no place in time.
SELECT p.stable_id_hex, p.name, 0, 0, 1
FROM window_counted w
JOIN v_nxp_procedures p USING (trace_id, source_procedure_id);
