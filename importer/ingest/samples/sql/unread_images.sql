-- The builds in a run that may have more to give, and whether they have addresses without a symbol.
-- ?2 says that there are further places to look in.
SELECT build_id_hex, name, min(is_system), min(image_path), min(file_name), max(is_unread)
FROM (
    SELECT m.*, f.file_name, EXISTS (
        SELECT 1 FROM nxp_sample_address a
        WHERE a.file_id = f.id AND a.module_id = m.id AND a.symbol_id IS NULL) AS is_unread
    FROM nxp_sample_file f
    JOIN nxp_sample_module m ON m.file_id = f.id
    WHERE f.run_id = ?1 AND (?2 OR NOT m.is_system))
WHERE is_unread OR lines_status IN ('missing', 'mismatch', 'unreadable', 'failed')
GROUP BY build_id_hex, name;
