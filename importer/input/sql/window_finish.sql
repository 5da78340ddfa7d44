-- Fills the window's own nxp_open_frame, and withholds the maxima and percentiles of procedures
-- whose later calls were only counted.
INSERT INTO nxp_open_frame SELECT * FROM run_open_frame
WHERE id IN (SELECT id FROM window_open_frame);
UPDATE nxp_open_frame SET (self_ticks, child_calls) =
    (SELECT self_ticks, child_calls FROM window_open_frame w WHERE w.id = nxp_open_frame.id);

DELETE FROM nxp_duration_bucket WHERE (trace_id, source_procedure_id) IN window_counted;
UPDATE nxp_procedure_total SET max_ticks = NULL
WHERE (trace_id, source_procedure_id) IN window_counted;
UPDATE nxp_thread_total SET max_ticks = NULL
WHERE ((SELECT trace_id FROM nxp_thread WHERE id = thread_id), source_procedure_id) IN window_counted;
