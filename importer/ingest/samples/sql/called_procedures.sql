-- The procedures that completed a call in a run. A zone has no code for samples to be in.
SELECT name, linkage_name, stable_id_hex, unit_name, source_file, source_line, module_name, calls
FROM v_nxp_hotspots
WHERE run_id = ?1 AND NOT is_zone
ORDER BY stable_id_hex, name;
