-- A sample file's row, from its header. A FILETIME counts 100 ns steps from 1601.
INSERT INTO nxp_sample_file (run_id, file_name, process_id, process_created, parent_process_id,
    process_name, launched, from_start, session_id_hex, format_version, requested_hz,
    qpc_frequency, start_qpc, last_qpc, start_utc, window_start_qpc, repetition, source)
VALUES (?1, ?2, ?3, ?4, nullif(?5, 0), ?6, ?7, ?8, printf('%016X', ?9), ?10, ?11, ?12, ?13, ?13,
    strftime('%Y-%m-%dT%H:%M:%S', ?14 / 10000000 - 11644473600, 'unixepoch')
        || printf('.%07dZ', ?14 % 10000000),
    nullif(?15, 0), max(?16, 1), CASE WHEN ?17 THEN 'kernel' ELSE 'hold' END);
