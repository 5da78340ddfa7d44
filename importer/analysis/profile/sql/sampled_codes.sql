-- The key of each piece of sampled code.
SELECT id, stable_id_hex, name, module_name FROM nxp_sample_code WHERE run_id = :run ORDER BY id;
