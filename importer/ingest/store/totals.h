/* Adds to the tables of totals. Each call adds to a row, and makes the row if need be. */
#ifndef STORE_TOTALS_H
#define STORE_TOTALS_H

#include "ingest/store/store.h"
#include "nxp_events.h"

/* Of a group of completed calls. */
typedef struct {
    uint64_t timed_calls;
    uint64_t timed_ticks; /* their inclusive time, and its extremes */
    uint64_t min_ticks, max_ticks;
    uint64_t self_ticks;
    uint64_t once_ticks;      /* inclusive, less what nested calls of the same procedure counted */
    uint64_t edge_once_ticks; /* likewise, less nested calls along the same edge */
    uint64_t child_calls;
    uint64_t unwind_returns;
    uint64_t untimed_returns; /* calls that ended, with no duration */
    uint64_t partial_ticks;   /* the inclusive time that was measured in those */
    uint64_t counted_calls;
} call_totals;

#define CALL_TOTALS_EMPTY ((call_totals){.min_ticks = UINT64_MAX})

typedef struct {
    int64_t id, parent_id; /* 0 for none */
    uint32_t procedure, depth;
    uint32_t entry; /* the id in its event: the procedure, perhaps with NXP_ID_INDIRECT */
} stack_key;

static inline uint32_t entry_procedure(uint32_t entry)
{
    return entry & ~(uint32_t)NXP_ID_INDIRECT;
}

static inline bool stack_is_indirect(const stack_key *stack)
{
    return stack->entry & NXP_ID_INDIRECT;
}

void totals_merge(call_totals *into, const call_totals *more);

/* The tables of totals, each by what it groups calls by. */
typedef enum { BY_STACK, BY_THREAD_STACK, BY_PROCEDURE, BY_THREAD, BY_EDGE, GROUPINGS } grouping;

/* Of the three that tell whose totals these are, each table takes what it groups by. */
void store_totals(trace_store *store, grouping by, int64_t thread_id, uint32_t caller,
                  const stack_key *stack, const call_totals *totals);
void store_bucket(trace_store *store, uint32_t procedure, uint64_t low_ticks, uint64_t high_ticks,
                  uint64_t calls);

/* These see only the stacks that have been flushed, and return 0 for none. */
int64_t store_find_stack(trace_store *store, int64_t parent_id, uint32_t entry);
int64_t store_last_stack_id(trace_store *store);

#endif
