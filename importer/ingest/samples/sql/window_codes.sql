-- Copies a run's codes, with the calls that the window holds.
INSERT INTO nxp_sample_code (id, run_id, kind, name, linkage_name, module_name, stable_id_hex, calls,
    unit_name, source_file, source_line, own)
SELECT c.id, c.run_id, c.kind, c.name, c.linkage_name, c.module_name, c.stable_id_hex,
    CASE WHEN c.calls IS NOT NULL THEN ifnull(h.calls, 0) END, c.unit_name, c.source_file,
    c.source_line, c.own
FROM main.nxp_sample_code c
LEFT JOIN v_nxp_hotspots h ON h.run_id = ?1 AND h.stable_id_hex = c.stable_id_hex AND h.name = c.name
WHERE c.run_id = ?1;
