-- The code, and then the table's own columns.
SELECT x.code_id, -x.stack_id, x.repetition, x.process_id, x.system_thread_id, x.thread_name,
    CAST(round(x.time_seconds * 1e9) AS INTEGER), x.seconds, x.state, x.partial, a.source_file,
    a.source_line, a.inlined_name, x.samples
FROM v_nxp_samples x
LEFT JOIN nxp_sample_address a ON a.id = x.address_id AND x.state <> 'profiler'
WHERE x.run_id = :run;
