-- The rows and columns of stacks.sql, with only the chosen threads' share in the totals.
WITH chosen AS (
    SELECT h.id AS thread_id, h.trace_id FROM nxp_trace t JOIN nxp_thread h ON h.trace_id = t.id
    WHERE t.run_id = :run AND thread_is_chosen(:thread, h.system_thread_id, h.name)
), completed AS (
    SELECT x.stack_id, sum(x.calls) AS calls, sum(x.unwind_returns) AS unwind_returns,
        sum(x.untimed_calls) AS untimed_calls,
        total(x.inclusive_ticks) / t.clock_frequency AS inclusive_seconds,
        total(x.self_ticks) / t.clock_frequency AS self_seconds
    FROM chosen
    JOIN nxp_thread_stack_total x USING (thread_id)
    JOIN nxp_trace t ON t.id = chosen.trace_id
    GROUP BY x.stack_id
), left_open AS (
    SELECT stack_id, count(*) AS frames, total(self_seconds) AS self_seconds
    FROM v_nxp_open_frames
    WHERE run_id = :run AND thread_is_chosen(:thread, system_thread_id, thread_name)
    GROUP BY stack_id
)
SELECT s.stack_id, s.parent_id, s.stable_id_hex, s.name, s.indirect, c.calls, c.unwind_returns,
    c.untimed_calls,
    ifnull(c.inclusive_seconds, 0), ifnull(c.self_seconds, 0), o.frames, ifnull(o.self_seconds, 0)
FROM v_nxp_stacks s
LEFT JOIN completed c ON c.stack_id = s.stack_id
LEFT JOIN left_open o ON o.stack_id = s.stack_id
WHERE s.run_id = :run
ORDER BY s.stack_id;
