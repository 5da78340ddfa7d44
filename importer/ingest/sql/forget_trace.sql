-- Removes the rows that belong to the traces of the temporary table `forgotten` by way of another
-- table. snapshot_order.c removes those that name a trace themselves.
DELETE FROM nxp_block_data WHERE block_id IN (SELECT id FROM nxp_block WHERE trace_id IN forgotten);
DELETE FROM nxp_thread_total
WHERE thread_id IN (SELECT id FROM nxp_thread WHERE trace_id IN forgotten);
DELETE FROM nxp_thread_stack_total
WHERE thread_id IN (SELECT id FROM nxp_thread WHERE trace_id IN forgotten);
DELETE FROM nxp_wait WHERE thread_id IN (SELECT id FROM nxp_thread WHERE trace_id IN forgotten);
DELETE FROM nxp_thread_start
WHERE creator_thread_id IN (SELECT id FROM nxp_thread WHERE trace_id IN forgotten);
CREATE TEMP TABLE forgotten_file AS SELECT id FROM nxp_sample_file WHERE trace_id IN forgotten;
DELETE FROM nxp_sample_frame WHERE file_id IN forgotten_file;
DELETE FROM nxp_sample_address WHERE file_id IN forgotten_file;
DELETE FROM nxp_sample_module WHERE file_id IN forgotten_file;
DELETE FROM nxp_sample_file WHERE id IN forgotten_file;
DROP TABLE forgotten_file;
