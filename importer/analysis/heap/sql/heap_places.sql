-- The instructions on the run's stacks, with the procedure's own line at each.
SELECT a.id, a.code_id, a.outer_file, a.outer_line
FROM nxp_sample_address a
WHERE a.file_id IN (SELECT id FROM nxp_sample_file WHERE run_id = :run);
