-- The exceptions of a kind that usually ends a process, latest first.
SELECT printf('%08X', e.code) AS "text:Code", e.address_hex AS "text:Address",
    t.process_id AS "text:Process", e.system_thread_id AS "text:Thread"
FROM nxp_exception e
JOIN nxp_trace t ON t.id = e.trace_id
WHERE t.run_id = :run
ORDER BY e.id DESC;
