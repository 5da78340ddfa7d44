-- One trace's timed and open calls within the window, fiber by fiber, in order of their start.
-- Those that start together come in order of completion, and open ones after them, deepest first.
--
-- An open call has no end. The last two columns are its self time and, if it outlasted its thread's
-- events, the time of the last of those.
SELECT fiber, start_seconds, call_id AS place, end_seconds, depth, stack_id, flags & 1, NULL, NULL
FROM v_nxp_calls
WHERE call_id BETWEEN :first_call AND :last_call AND trace_id = :trace
    AND end_seconds - start_seconds >= :shortest
    AND (end_seconds > :from OR start_seconds >= :from) AND start_seconds < :to
    AND (:thread IS NULL OR thread_id IN (
        SELECT thread_id FROM v_nxp_threads
        WHERE trace_id = :trace AND thread_is_chosen(:thread, system_thread_id, thread_name)))
UNION ALL
SELECT fiber, start_seconds, 9223372036854775807 - depth, NULL, depth, stack_id, 0, self_seconds,
    (SELECT last_seconds FROM v_nxp_threads v JOIN nxp_thread h ON h.id = v.thread_id
        WHERE v.thread_id = f.thread_id
            AND (f.reason = 'trace_end' OR f.reason = 'stack_end' AND h.fiber = f.fiber))
FROM v_nxp_open_frames f
WHERE trace_id = :trace AND start_seconds < :to
    AND thread_is_chosen(:thread, system_thread_id, thread_name)
ORDER BY fiber, start_seconds, place;
