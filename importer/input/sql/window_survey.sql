-- What the run has that a window can show, and what it cannot.
SELECT (SELECT count(*) FROM nxp_sample_file WHERE run_id = :run AND requested_hz > 0),
    sum(format_version > 2 AND has_calls AND mode IS NOT 'count'), sum(NOT has_calls),
    sum(format_version = 2),
    sum(CASE WHEN format_version = 2 OR NOT has_calls THEN timed_calls + untimed_calls
        ELSE counted_calls END),
    sum(stall_count)
FROM v_nxp_trace_summary
WHERE run_id = :run;
