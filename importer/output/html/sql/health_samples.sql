-- The sampled processes, doubtful ones first.
SELECT file_name AS "file:File", trim(process_id || ' ' || ifnull(process_name, '')) AS "text:Process",
    CASE WHEN exit_code > 255 THEN printf('0x%08X', exit_code) ELSE ifnull(exit_code, '') END
        AS "text:Exit code",
    samples AS "count:Running samples", ifnull(round(achieved_hz), 0) AS "count:A second",
    partial_samples AS "count:Partial", missed_samples AS "count:Missed",
    profiler_seconds AS "time:In the profiler", held_seconds AS "time:Held"
FROM v_nxp_sample_files
WHERE run_id = :run AND requested_hz > 0
ORDER BY complete, ifnull(exit_code, 0) = 0, file_id;
