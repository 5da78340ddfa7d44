-- Each traced thread of a run with its sampled thread, and the name that they are to share: the
-- traces' latest, or else the samples'.
--
-- Windows reuses ids, so times decide too. Of an id's sampled threads, a traced one is the first
-- that was still there when it began. That one must have begun before the id's next traced thread,
-- and within a tenth of a second of the last event of a traced one that ended.
WITH sampled AS (
    SELECT h.id, h.file_id, h.name, f.process_id, f.repetition, h.system_thread_id,
        min(s.qpc - s.ticks) AS first_qpc, max(s.qpc) AS last_qpc
    FROM nxp_sample s
    CROSS JOIN nxp_sample_thread h ON h.id = s.sample_thread_id
    CROSS JOIN nxp_sample_file f ON f.id = h.file_id
    WHERE f.run_id = ?1
    GROUP BY h.id
), timed AS (
    SELECT h.id, h.trace_id, h.name, t.process_id, t.repetition, h.system_thread_id,
        t.start_qpc + 1.0 * (h.start_timestamp - t.start_timestamp) * t.qpc_frequency
            / t.clock_frequency AS first_qpc,
        CASE WHEN h.ended THEN t.start_qpc + t.qpc_frequency * (0.1
            + 1.0 * (ifnull(h.last_timestamp, h.start_timestamp) - t.start_timestamp)
                / t.clock_frequency) END AS latest_qpc
    FROM nxp_trace t JOIN nxp_thread h ON h.trace_id = t.id
    WHERE t.run_id = ?1
), traced AS (
    SELECT *, lead(first_qpc) OVER (PARTITION BY trace_id, system_thread_id ORDER BY first_qpc)
        AS next_qpc
    FROM timed
), paired AS (
    SELECT t.id AS thread_id, t.name AS traced_name, t.first_qpc, s.id AS sample_thread_id,
        s.name AS sampled_name, min(s.first_qpc)
    FROM traced t JOIN sampled s USING (process_id, repetition, system_thread_id)
    WHERE s.last_qpc >= t.first_qpc AND s.first_qpc < ifnull(t.next_qpc, 9e99)
        AND s.first_qpc <= ifnull(t.latest_qpc, 9e99)
    GROUP BY t.id, s.file_id
)
SELECT thread_id, sample_thread_id, ifnull(nullif(first_value(traced_name) OVER (
    PARTITION BY sample_thread_id ORDER BY traced_name = '', first_qpc DESC), ''), sampled_name)
FROM paired
ORDER BY sample_thread_id;
