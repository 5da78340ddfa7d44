-- A trace's modules from the number ?2 on, and how far into each its procedures reach.
-- A trace does not give an image's size. An executable's static libraries follow its procedures, and
-- other images lie far from it, so it is taken to reach 16 MiB further.
SELECT m.source_module_id, m.load_address_hex,
    min(max(p.code_rva + p.code_size) + 0x1000000 * (m.name LIKE '%.exe'), 0x7FFFFFFF)
FROM nxp_procedure p
CROSS JOIN nxp_module m ON m.trace_id = p.trace_id AND m.source_module_id = p.source_module_id
WHERE p.trace_id = ?1 AND p.source_module_id >= ?2 AND p.code_rva >= 0 AND p.code_size > 0
GROUP BY m.source_module_id
ORDER BY m.source_module_id;
