-- The busiest chosen threads of those traces, in the order that they began, and how many there are.
SELECT thread_id, fiber, candidates, process_id, system_thread_id, thread_name
FROM (
    SELECT v.*, h.fiber, count(*) OVER () AS candidates
    FROM v_nxp_threads v
    JOIN nxp_thread h ON h.id = v.thread_id
    JOIN nxp_trace t ON t.id = v.trace_id
    WHERE v.run_id = :run AND t.format_version > 2 AND t.has_calls AND t.mode <> 'count'
        AND thread_is_chosen(:thread, v.system_thread_id, v.thread_name)
    ORDER BY v.self_seconds DESC, v.thread_id
    LIMIT :limit)
ORDER BY thread_id;
