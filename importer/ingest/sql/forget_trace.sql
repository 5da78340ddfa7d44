-- Removes the traces that the temporary table `forgotten` lists. Their rows of calls are gone.
DELETE FROM nxp_block_data WHERE block_id IN (SELECT id FROM nxp_block WHERE trace_id IN forgotten);
DELETE FROM nxp_thread_total
WHERE thread_id IN (SELECT id FROM nxp_thread WHERE trace_id IN forgotten);
DELETE FROM nxp_thread_stack_total
WHERE thread_id IN (SELECT id FROM nxp_thread WHERE trace_id IN forgotten);
DELETE FROM nxp_wait WHERE thread_id IN (SELECT id FROM nxp_thread WHERE trace_id IN forgotten);
DELETE FROM nxp_thread_start
WHERE creator_thread_id IN (SELECT id FROM nxp_thread WHERE trace_id IN forgotten);
DELETE FROM nxp_open_wait WHERE trace_id IN forgotten;
DELETE FROM nxp_recorded_stack WHERE trace_id IN forgotten;
CREATE TEMP TABLE forgotten_file AS SELECT id FROM nxp_sample_file WHERE trace_id IN forgotten;
DELETE FROM nxp_sample_frame WHERE file_id IN forgotten_file;
DELETE FROM nxp_sample_address WHERE file_id IN forgotten_file;
DELETE FROM nxp_sample_module WHERE file_id IN forgotten_file;
DELETE FROM nxp_sample_file WHERE id IN forgotten_file;
DROP TABLE forgotten_file;
DELETE FROM nxp_heap_trace WHERE trace_id IN forgotten;
DELETE FROM nxp_heap_site WHERE trace_id IN forgotten;
DELETE FROM nxp_heap_level WHERE trace_id IN forgotten;
DELETE FROM nxp_heap_log WHERE trace_id IN forgotten;
DELETE FROM nxp_block WHERE trace_id IN forgotten;
DELETE FROM nxp_module WHERE trace_id IN forgotten;
DELETE FROM nxp_procedure WHERE trace_id IN forgotten;
DELETE FROM nxp_procedure_total WHERE trace_id IN forgotten;
DELETE FROM nxp_call_edge WHERE trace_id IN forgotten;
DELETE FROM nxp_duration_bucket WHERE trace_id IN forgotten;
DELETE FROM nxp_slow_call WHERE trace_id IN forgotten;
DELETE FROM nxp_open_frame WHERE trace_id IN forgotten;
DELETE FROM nxp_frame WHERE trace_id IN forgotten;
DELETE FROM nxp_mark WHERE trace_id IN forgotten;
DELETE FROM nxp_text WHERE trace_id IN forgotten;
DELETE FROM nxp_trace_gap WHERE trace_id IN forgotten;
DELETE FROM nxp_clock_reading WHERE trace_id IN forgotten;
DELETE FROM nxp_counting_switch WHERE trace_id IN forgotten;
DELETE FROM nxp_exception WHERE trace_id IN forgotten;
DELETE FROM nxp_import_issue WHERE trace_id IN forgotten;
DELETE FROM nxp_issue_total WHERE trace_id IN forgotten;
DELETE FROM nxp_import_checkpoint WHERE trace_id IN forgotten;
DELETE FROM nxp_stack WHERE trace_id IN forgotten;
DELETE FROM nxp_thread WHERE trace_id IN forgotten;
DELETE FROM nxp_trace WHERE id IN forgotten;
DROP TABLE forgotten;
