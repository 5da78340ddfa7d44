/* Reads the calls of one packed block back, one at a time. Safe on any bytes. */
#ifndef CALLS_UNPACK_H
#define CALLS_UNPACK_H

#include "ingest/calls/block.h"
#include "ingest/replay/map.h"

typedef struct {
    uint64_t start_time, entered, child_ticks;
    int64_t stack_id;
    uint32_t procedure;
    bool inherited;
} unpacked_frame;

/* frames[0] is the top frame of those that are not local, or stands for the empty stack. */
typedef struct {
    unpacked_frame *frames, *top, *last;
    uint64_t depth_below; /* the frames that are not local */
    uint64_t clock;
    uint32_t id;
} unpacked_fiber;

/* Starts as {0}, with the first five fields set. */
typedef struct {
    void *context;
    /* The stack that a call of `procedure` makes on top of another. NULL leaves stack_id unknown.
     */
    int64_t (*find_stack)(void *context, int64_t parent_id, uint32_t procedure);
    /* Hears of each stretch of time that is some call's self time. May be NULL. */
    void (*on_running)(void *context, uint32_t fiber, uint64_t from, uint64_t to);
    call_row row; /* set its trace, its threads and its sequence for each block */
    bool damaged;

    const uint8_t *in, *end, *notes, *notes_end;
    uint64_t flags, events_left, time, running_since;
    unpacked_fiber *fiber;
    pointer_map suspended; /* those that have local frames */
    nxp_model model;
} block_unpacker;

/* Borrows the data until the next start. */
void unpack_start(block_unpacker *unpacker, const void *data, size_t size);
/* Fills in `row`. False at the end, or if the block is damaged. */
bool unpack_next(block_unpacker *unpacker);
void unpack_free(block_unpacker *unpacker);

#endif
