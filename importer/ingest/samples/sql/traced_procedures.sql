-- The procedures that a run's traces define in one build, by address.
SELECT p.code_rva, p.code_rva + p.code_size, min(p.id)
FROM nxp_trace t
JOIN nxp_module m ON m.trace_id = t.id AND m.build_id_hex = ?2
JOIN nxp_procedure p ON p.trace_id = t.id AND p.source_module_id = m.source_module_id
WHERE t.run_id = ?1 AND p.defined AND p.code_size > 0 AND p.code_rva IS NOT NULL
GROUP BY p.code_rva
ORDER BY p.code_rva;
