/* Reads the calls of one packed block back, one at a time. Safe on any bytes. */
#ifndef CALLS_UNPACK_H
#define CALLS_UNPACK_H

#include "ingest/calls/block.h"
#include "ingest/replay/machine.h"
#include "nxp_payload.h"

/* Starts as {0}, with the first three fields set. */
typedef struct {
    void *context;
    /* The stack that an entry makes on top of another. NULL leaves stack_id unknown. */
    int64_t (*find_stack)(void *context, int64_t parent_id, uint32_t entry);
    call_row row; /* set its trace, its threads and its sequence for each block */
    bool damaged;

    /* What unpack_step did: the fiber ran until `time`, and then came the step. A block begins with
     * STEP_SWITCH. */
    uint64_t ran_ticks, time;
    machine_step step;
    bool has_row;
    replay_fiber *fiber; /* frames[0] is the top frame of those that are not local */

    const uint8_t *in, *end, *notes, *notes_end;
    uint64_t flags, events_left;
    pointer_map suspended; /* the fibers that have local frames */
    nxp_model model;
    nxp_payload_model *payloads; /* NULL until there is one */
} block_unpacker;

/* Borrows the data until the next start. */
void unpack_start(block_unpacker *unpacker, const void *data, size_t size);
/* Fills in `row`. False at the end, or if the block is damaged. */
bool unpack_next(block_unpacker *unpacker);
/* The same for one event, which need not make a row. Not for format 2. */
bool unpack_step(block_unpacker *unpacker);
void unpack_free(block_unpacker *unpacker);

#endif
