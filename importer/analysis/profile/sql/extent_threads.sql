-- Which thread each row of nxp_thread is: within a run, rows of one thread have one `identity`.
--
-- Each capture of a process lists its threads anew. A row continues the previous one that has its
-- Windows id, unless that thread or its process ended, or both are in one trace.
CREATE TEMP VIEW IF NOT EXISTS run_threads AS
WITH listed AS (
    SELECT h.id, t.run_id, t.repetition, t.process_id, t.process_created, h.system_thread_id,
        h.same_as IS NULL AND (h.system_thread_id IS NULL OR lag(t.id, 1, t.id) OVER one_id = t.id
            OR lag(h.ended OR (t.process_created IS NULL AND t.end_reason IS 'exit')) OVER one_id)
            AS is_new,
        row_number() OVER one_id AS place
    FROM nxp_trace t
    JOIN nxp_thread h ON h.trace_id = t.id
    WINDOW one_id AS (
        PARTITION BY t.run_id, t.repetition, t.process_id, t.process_created, h.system_thread_id
        ORDER BY t.start_timestamp, t.id, h.id)
)
SELECT id AS thread_id, run_id, repetition, process_id,
    first_value(id) OVER one_id || '.' || sum(is_new) OVER one_id AS identity
FROM listed
WINDOW one_id AS (
    PARTITION BY run_id, repetition, process_id, process_created, system_thread_id ORDER BY place);
