-- One row that sums up the run's traces.
SELECT count(*), count(DISTINCT process_id), sum(threads),
    (SELECT max(count(*), 1) FROM (
        SELECT repetition FROM nxp_trace WHERE run_id = :run
        UNION SELECT repetition FROM nxp_sample_file WHERE run_id = :run)),
    max(elapsed_seconds), sum(NOT complete AND NOT interrupted), sum(interrupted),
    (SELECT count(*) FROM nxp_trace WHERE run_id = :run AND (mode = 'flight' OR window_timestamp)),
    sum(mode = 'count'), sum(mode = 'auto'),
    sum(format_version = 2), sum(format_version > 2 AND NOT has_calls),
    sum(timed_calls + untimed_calls), sum(total_lost_events), sum(unmatched_calls), sum(untimed_calls),
    sum(counted_calls), sum(open_frames), total(open_self_seconds), total(self_seconds),
    total(overhead_seconds), sum(stall_count), total(stall_seconds),
    min(CASE WHEN NOT complete AND NOT interrupted THEN file_name END),
    (SELECT name FROM v_nxp_open_frames WHERE run_id = :run
        GROUP BY stable_id_hex, name ORDER BY total(self_seconds) DESC, min(depth) LIMIT 1)
FROM v_nxp_trace_summary
WHERE run_id = :run;
