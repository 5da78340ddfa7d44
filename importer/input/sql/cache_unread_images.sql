-- Has a row if a sampled image, or its debug file, could turn up later. The system's images are
-- looked for only if there are further places, as ?1 says.
SELECT 1 FROM nxp_sample_module m
WHERE (?1 OR NOT is_system) AND ifnull(lines_status, 'missing') NOT IN ('found', 'none')
    AND id IN (SELECT module_id FROM nxp_sample_address)
LIMIT 1;
