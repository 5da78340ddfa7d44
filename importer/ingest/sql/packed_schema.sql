-- Readies a database for its first packed trace. From here on nxp_call is a virtual table that
-- serves both rows and blocks, so without its module a query fails, and never misses calls.

-- The user's own views must go on naming nxp_call.
PRAGMA legacy_alter_table = ON;
ALTER TABLE nxp_call RENAME TO nxp_call_row;
PRAGMA legacy_alter_table = OFF;
CREATE VIRTUAL TABLE nxp_call USING nxprof_calls;

DROP VIEW v_nxp_calls;
CREATE VIEW v_nxp_calls AS
-- It reads hidden columns in place of joins, so that a condition on a name or a time skips blocks.
SELECT c.v_run_id AS run_id, c.v_run_name AS run_name, c.trace_id,
    c.v_process_id AS process_id, c.id AS call_id,
    c.v_thread_id AS thread_id, c.v_system_thread_id AS system_thread_id,
    c.v_stable_id_hex AS stable_id_hex, c.v_name AS name, c.flags,
    1.0 * c.inclusive_ticks / c.v_frequency AS inclusive_seconds,
    1.0 * c.self_ticks / c.v_frequency AS self_seconds, c.stack_id, c.depth, c.fiber,
    c.v_start_seconds AS start_seconds, c.v_end_seconds AS end_seconds,
    CASE WHEN c.flags & 4 = 0 THEN (
        SELECT ifnull(
            (SELECT a.qpc + CAST(round((c.start_timestamp - a.timestamp) * ifnull(
                (SELECT 1.0 * (b.qpc - a.qpc) / (b.timestamp - a.timestamp)
                    FROM nxp_clock_reading b
                    WHERE b.trace_id = a.trace_id AND b.timestamp > a.timestamp
                    ORDER BY b.timestamp LIMIT 1),
                1.0 * t.qpc_frequency / t.clock_frequency)) AS INTEGER)
            FROM nxp_clock_reading a
            WHERE a.trace_id = c.trace_id AND a.timestamp <= c.start_timestamp
            ORDER BY a.timestamp DESC LIMIT 1),
            t.start_qpc + CAST(round(1.0 * (c.start_timestamp - t.start_timestamp)
                * t.qpc_frequency / t.clock_frequency) AS INTEGER))
        FROM nxp_trace t WHERE t.id = c.trace_id) END AS start_qpc
FROM nxp_call c;
