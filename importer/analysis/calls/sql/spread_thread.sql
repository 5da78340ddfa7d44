-- What finds a traced thread among the samples, its name, and both as --thread takes them.
SELECT t.process_id, h.system_thread_id, h.name,
    trim(ifnull(h.system_thread_id, '?') || ' ' || h.name)
FROM nxp_thread h
JOIN nxp_trace t ON t.id = h.trace_id
WHERE h.id = :id;
