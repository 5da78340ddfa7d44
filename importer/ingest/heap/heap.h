/* What the files that import allocations share. */
#ifndef HEAP_HEAP_H
#define HEAP_HEAP_H

#include "ingest/heap/account.h"
#include "ingest/replay/payloads.h"

/* One thread's allocations since its last row of nxp_heap_log. */
typedef struct {
    uint64_t first_time, last_time, allocations, bytes;
    byte_buffer entries;
} heap_log;

typedef struct {
    heap_actor actor; /* its id is the thread's number in the trace */
    int64_t row_id;
    uint64_t asked; /* the field of its last NXP_HEAP_ASKING */
    heap_log log;
    /* Steps that wait for those of other threads, from `next` on. */
    ARRAY_OF(heap_step) steps;
    size_t next;
} heap_thread;

/* The heap's size during one row of nxp_heap_level. */
typedef struct {
    uint64_t start, end, most_bytes; /* `end` is 0 before the first step */
} heap_level;

typedef struct {
    trace_replay *replay;
    heap_account account;
    pointer_map threads; /* by number, until they have ended and have no steps left */
    heap_thread *latest_thread;
    uint64_t waiting_steps, threads_seen;
    bool is_recorded, has_losses;
    uint64_t start_time, ticks_per_second;
    heap_level level;
} heap_reader;

extern const payload_reader heap_payload_reader;

/* order.c */
heap_thread *heap_find_thread(heap_reader *heap, uint32_t number);
void heap_free_thread(void *thread);
/* Applies every thread's steps from before `time`, in order of time. */
void heap_settle(heap_reader *heap, uint64_t time);

/* rows.c */
void heap_start_rows(heap_reader *heap);
/* Ends the current level, and starts the one that holds `time`. */
void heap_next_level(heap_reader *heap, uint64_t time);
void heap_log_allocation(heap_reader *heap, heap_thread *thread, const heap_step *step);
void heap_write_log(heap_reader *heap, heap_thread *thread);
void heap_write_rows(heap_reader *heap);

/* state.c: what a longer file needs in order to go on. */
void heap_save_state(heap_reader *heap, byte_buffer *state);
void heap_load_state(heap_reader *heap, byte_cursor *state);

#endif
