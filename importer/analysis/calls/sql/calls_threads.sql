-- One trace's chosen threads: the row, the id that the views give it, and its own fiber.
SELECT id, ifnull(same_as, id), fiber
FROM nxp_thread
WHERE trace_id = :trace AND :thread_id IN (0, ifnull(same_as, id))
    AND thread_is_chosen(:thread, system_thread_id, name);
