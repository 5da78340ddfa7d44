-- The run's import issues by kind, and whether each can cost calls.
-- Those that are left out have notes of their own.
SELECT i.issue_kind, sum(i.occurrences),
    i.issue_kind NOT IN ('clock_backward', 'undefined_procedure', 'undefined_thread',
        'duplicate_definition', 'trailing_data')
FROM nxp_issue_total i
JOIN nxp_trace t ON t.id = i.trace_id
WHERE t.run_id = :run AND i.issue_kind NOT IN ('unmatched_terminal', 'abandoned_frame',
    'detoured_procedure', 'stack_switch', 'early_calls')
GROUP BY i.issue_kind
ORDER BY 2 DESC, 1;
