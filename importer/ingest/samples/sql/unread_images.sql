-- The builds in a run that have more to give: ?2 says that there are new places to look in.
SELECT m.build_id_hex, m.name, min(m.is_system), min(m.image_path), min(f.file_name)
FROM nxp_sample_file f
JOIN nxp_sample_module m ON m.file_id = f.id
WHERE f.run_id = ?1 AND (?2 OR NOT m.is_system) AND EXISTS (
    SELECT 1 FROM nxp_sample_address a
    WHERE a.file_id = f.id AND a.module_id = m.id
        AND (a.symbol_id IS NULL OR m.lines_status IN ('missing', 'mismatch', 'failed')))
GROUP BY m.build_id_hex, m.name;
