/* The layout of a packed block: a trace's block as recorded, and what it takes to read it alone.
 *
 * nxp_block_data.data is a header, the notes, the events and a checksum of all three. The header
 * and the notes are varints. The header has BLOCK_* flags, the number of events, the first fiber,
 * the time, and the size of the notes. Databases keep this layout, so a change needs a new flag.
 *
 * A frame is *local* if the block pushed it. The notes tell of the others, as the events need them:
 *
 *   - When the thread takes up a fiber whose top frame is not local: the fiber's depth and, unless
 *     that is 0, the frame's stack id and procedure.
 *   - When a frame that is not local pops: its caller, the distance to its parent's stack id,
 *     whether it is inherited, the time since its start, that less its ticks, and its self ticks.
 *   - With BLOCK_OVERLAPS, as each call ends: 1 if another snapshot has counted it, or else 0.
 *
 * A note names a procedure by the id in its entry, which can have NXP_ID_INDIRECT.
 *
 * So a block is about as large as its events, however deep the stack is.
 * nxp_block.procedures is a varint for each procedure, in no order. */
#ifndef CALLS_BLOCK_H
#define CALLS_BLOCK_H

#include "ingest/calls/row.h"
#include "support/buffer.h"

enum { BLOCK_FORMAT2 = 1, BLOCK_OVERLAPS = 2, BLOCK_KNOWN_FLAGS = 3 };

/* What the replay gathers of the block that it reads. */
typedef struct {
    int64_t thread_id, source_thread_id, sequence;
    unsigned flags;
    uint32_t count, fiber; /* the events that made sense, and the fiber of the first */
    uint64_t time, earliest, latest;
    uint64_t calls;
    const void *events; /* borrowed */
    size_t event_bytes;
    byte_buffer notes, procedures;
} packed_block;

/* The first two kinds of note. `depth` counts the frames. */
void block_note_fiber(packed_block *block, uint64_t depth, int64_t stack_id, uint32_t procedure);
void block_note_pop(packed_block *block, uint32_t caller, int64_t parent_distance,
                    const call_span *span);

/* Replaces `out` with the block's data. */
void block_encode(const packed_block *block, byte_buffer *out);

#endif
