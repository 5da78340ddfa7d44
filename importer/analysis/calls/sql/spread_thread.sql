-- A thread's id and name, as --thread takes them.
SELECT trim(ifnull(system_thread_id, '?') || ' ' || name) FROM nxp_thread WHERE id = :id;
