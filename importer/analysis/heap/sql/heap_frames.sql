-- The run's frames, each after its parent.
SELECT id, parent_id, address_id
FROM nxp_sample_frame
WHERE file_id IN (SELECT id FROM nxp_sample_file WHERE run_id = :run)
ORDER BY id;
