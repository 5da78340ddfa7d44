-- A trace's timed calls, callees first. It reads the table, since the view's joins cost too much.
SELECT thread_id, fiber, depth, source_procedure_id, start_timestamp,
    inclusive_ticks + excluded_ticks, flags
FROM nxp_call
WHERE id BETWEEN :first AND :last AND trace_id = :trace AND inclusive_ticks IS NOT NULL;
