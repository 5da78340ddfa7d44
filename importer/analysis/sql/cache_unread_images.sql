-- Has a row if a sampled image of the program, or its debug file, could turn up later.
SELECT 1 FROM nxp_sample_module m
WHERE NOT is_system AND ifnull(lines_status, 'missing') IN ('missing', 'mismatch', 'failed')
    AND id IN (SELECT module_id FROM nxp_sample_address)
LIMIT 1;
