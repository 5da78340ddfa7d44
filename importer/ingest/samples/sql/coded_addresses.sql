-- The addresses of a run that are not the profiler's, build by build, with all that can name them.
SELECT a.id, coalesce(s.rva, nullif(a.function_rva, 0), a.rva), a.is_part, a.naming,
    m.build_id_hex, m.name, m.is_system,
    m.is_program AND f.id NOT IN (SELECT file_id FROM nxp_sample_module WHERE is_instrumented),
    e.linkage_name, e.rva, s.name, s.linkage_name, s.stable_id_hex, s.unit_name, s.source_file,
    s.source_line
FROM nxp_sample_file f
JOIN nxp_sample_address a ON a.file_id = f.id
LEFT JOIN nxp_sample_module m ON m.id = a.module_id
LEFT JOIN nxp_sample_export e ON e.id = a.export_id
LEFT JOIN nxp_sample_symbol s ON s.id = a.symbol_id
WHERE f.run_id = ?1 AND a.id IN (
    SELECT x.address_id FROM nxp_sample_file g JOIN nxp_sample_frame x ON x.file_id = g.id
    WHERE g.run_id = ?1 AND NOT x.profiler)
ORDER BY m.build_id_hex, a.id;
