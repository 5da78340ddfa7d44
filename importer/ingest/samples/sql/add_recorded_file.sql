-- The row that holds the recorded stacks of a trace. It matches no sample file.
INSERT INTO nxp_sample_file (run_id, file_name, process_id, process_created, process_name, launched,
    from_start, session_id_hex, format_version, repetition, requested_hz, qpc_frequency, start_qpc,
    start_utc, last_qpc, complete, trace_id)
SELECT run_id, file_name, process_id, 0, '', 0, 0, '', 0, repetition, 0, ifnull(qpc_frequency, 0),
    ifnull(start_qpc, 0), start_utc, ifnull(start_qpc, 0), 1, id
FROM nxp_trace
WHERE id = ?1;
