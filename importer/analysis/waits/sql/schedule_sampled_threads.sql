-- The run's sampled threads, each file's first one first, and the clock of each.
SELECT h.id, f.start_qpc, f.qpc_frequency, f.offset_seconds, f.repetition, f.process_id,
    h.system_thread_id, thread_is_chosen(:thread, h.system_thread_id, h.name), h.name
FROM nxp_sample_file f
JOIN nxp_sample_thread h ON h.file_id = f.id
WHERE f.run_id = :run AND h.system_thread_id IS NOT NULL
ORDER BY f.start_qpc, f.id, h.source_thread_id;
