-- One trace's open frames in the columns of nxp_call, deepest first. call_index has the frame's id.
--
-- In place of excluded_ticks stands the time for which each is known to have been under way: until
-- its thread was last seen, if it outlasted that, and otherwise until its fiber was. Schema 1 did
-- not keep the latter, and there the frame's own self time is all that is known.
SELECT f.trace_id, f.source_thread_id, NULL, f.id, f.inherited * 4 + ifnull(s.indirect, 0) * 8,
    f.source_procedure_id,
    f.caller_procedure_id, NULL, f.self_ticks, f.thread_id, f.stack_id, f.depth, f.fiber,
    f.start_timestamp,
    max(f.self_ticks, ifnull(
        CASE WHEN f.reason = 'trace_end' OR (f.reason = 'stack_end' AND f.fiber = h.fiber)
            THEN h.last_timestamp ELSE f.last_timestamp END - f.start_timestamp, 0))
FROM run_open_frame f
JOIN nxp_thread h ON h.id = f.thread_id
LEFT JOIN nxp_stack s ON s.id = f.stack_id
WHERE f.trace_id = :trace
ORDER BY f.id DESC;
