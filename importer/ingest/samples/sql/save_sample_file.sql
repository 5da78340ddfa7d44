-- Adds one transaction's sums to a sample file's row, and says where its import stands.
UPDATE nxp_sample_file
SET last_qpc = max(last_qpc, ?), paused_ticks = paused_ticks + ?, held_ticks = held_ticks + ?,
    writer_ticks = writer_ticks + ?,
    missed_ticks = missed_ticks + ?, starved_ticks = starved_ticks + ?,
    stackless_ticks = stackless_ticks + ?, missed_samples = missed_samples + ?,
    damaged_bytes = damaged_bytes + ?, damaged_tail_bytes = ?, truncated_tail = ?,
    source_offset = ?, next_sequence = ?, fingerprint_hex = printf('%016X', ?)
WHERE id = ?;
