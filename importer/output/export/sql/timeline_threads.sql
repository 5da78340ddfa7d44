-- One trace's threads, by the fiber that each began on.
SELECT fiber, system_thread_id, name
FROM nxp_thread
WHERE trace_id = :trace AND fiber IS NOT NULL
ORDER BY id DESC;
