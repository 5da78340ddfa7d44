-- The traces, doubtful ones first.
SELECT file_name AS "file:File", process_id AS "text:Process",
    ifnull(mode, 'format 2') || CASE WHEN has_calls THEN '' ELSE ', totals only' END AS "text:Mode",
    CASE WHEN interrupted THEN 'import interrupted' WHEN complete THEN ifnull(end_reason, 'complete')
        WHEN truncated_tail THEN 'cut short' ELSE 'incomplete' END AS "text:Ended by",
    trim(CASE WHEN ending IN ('exit', 'unknown') THEN '' ELSE ending END || ' '
        || CASE WHEN exit_code > 255 THEN printf('0x%08X', exit_code) ELSE ifnull(exit_code, '') END)
        AS "text:Exit code",
    CASE WHEN mode IS NOT 'count' THEN elapsed_seconds ELSE (
        SELECT 1.0 * (t.end_timestamp - t.start_timestamp) / t.clock_frequency
        FROM nxp_trace t WHERE t.id = trace_id) END AS "time:Elapsed",
    call_count AS "count:Calls",
    total_lost_events AS "count:Lost events", overhead_seconds AS "time:Overhead",
    CASE WHEN format_version > 2 THEN stall_seconds END AS "time:Stalled"
FROM v_nxp_trace_summary
WHERE run_id = :run
ORDER BY complete, total_lost_events DESC, trace_id;
