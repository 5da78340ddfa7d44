-- What explains a procedure's totals: on how many of the chosen threads it ran in one repetition,
-- and whether it was ever under way twice on one stack. That is read from the whole run, since the
-- edges of a window cut calls in a way that looks the same.
SELECT stable_id_hex, name, max(threads), max(is_recursive), 0
FROM (
    SELECT p.stable_id_hex, p.name, count(DISTINCT r.identity) AS threads,
        max(w.inclusive_ticks > w.once_ticks) AS is_recursive
    FROM run_threads r
    CROSS JOIN nxp_thread h ON h.id = r.thread_id
    CROSS JOIN nxp_thread_total x ON x.thread_id = h.id
    CROSS JOIN v_nxp_procedures p ON p.trace_id = h.trace_id
        AND p.source_procedure_id = x.source_procedure_id
    LEFT JOIN main.nxp_thread_total w ON w.thread_id = h.id
        AND w.source_procedure_id = x.source_procedure_id
    WHERE r.run_id = :run AND thread_is_chosen(:thread, h.system_thread_id, h.name)
    GROUP BY p.stable_id_hex, p.name, r.repetition)
GROUP BY stable_id_hex, name;
