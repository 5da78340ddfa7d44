-- What tells a run from every other, and when each part of it began.
SELECT session_id_hex || process_id, start_utc FROM nxp_trace WHERE run_id = :run
UNION ALL
SELECT session_id_hex || process_id, start_utc FROM nxp_sample_file WHERE run_id = :run
ORDER BY 2, 1;
