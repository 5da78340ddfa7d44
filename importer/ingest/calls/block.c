/* Writes packed blocks. unpack.c reads them. */
#include "ingest/calls/block.h"

#include "nxp_trace.h"

void block_note_fiber(packed_block *block, uint64_t depth, int64_t stack_id, uint32_t procedure)
{
    buffer_append_varint(&block->notes, depth);
    if (depth > 0) {
        buffer_append_varint(&block->notes, (uint64_t)stack_id);
        buffer_append_varint(&block->notes, procedure);
    }
}

void block_note_pop(packed_block *block, uint32_t caller, int64_t parent_distance,
                    const call_span *span)
{
    /* The differences wrap if the clock has stepped back, and the reader's wrap back. */
    uint64_t elapsed = span->end_time - span->start_time, end = span->start_time + span->ticks;
    const uint64_t fields[] = {caller,  (uint64_t)parent_distance, span->inherited,
                               elapsed, elapsed - span->ticks,     span->self_ticks};

    for (size_t i = 0; i < COUNT_OF(fields); i++)
        buffer_append_varint(&block->notes, fields[i]);
    block->earliest = span->start_time < block->earliest ? span->start_time : block->earliest;
    block->latest = end > block->latest ? end : block->latest;
}

void block_encode(const packed_block *block, byte_buffer *out)
{
    const uint64_t header[] = {block->flags, block->count, block->fiber, block->time,
                               block->notes.size};

    buffer_truncate(out, 0);
    for (size_t i = 0; i < COUNT_OF(header); i++)
        buffer_append_varint(out, header[i]);
    buffer_append(out, buffer_text(&block->notes), block->notes.size);
    buffer_append(out, block->events, block->event_bytes);

    nxp_checksum checksum = nxp_record_checksum(out->data, out->size);

    buffer_append(out, &checksum, sizeof checksum);
}
