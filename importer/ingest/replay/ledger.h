/* The totals gathered since the last flush, by call stack and thread.
 *
 * It is only a cache: the database holds the rest, so a ledger can be flushed, freed and started
 * again at any block, with the same result. That bounds memory. It owns all that it hands out. */
#ifndef REPLAY_LEDGER_H
#define REPLAY_LEDGER_H

#include "ingest/replay/durations.h"
#include "ingest/replay/machine.h"
#include "ingest/store/issues.h"
#include "ingest/store/totals.h"

typedef struct {
    duration_spread spread;
    uint64_t block_number; /* of the latest block in which a call of it ended */
    uint32_t source_id;
    bool stored;
} ledger_procedure;

typedef struct thread_tally thread_tally;

enum { RECENT_CHILDREN = 4 };

/* A call stack. A call whose stack is not known uses a node of id 0, with at most a caller. */
struct stack_node {
    stack_key key;
    struct stack_node *recent[RECENT_CHILDREN]; /* by procedure, to spare most lookups the hash */
    ledger_procedure *procedure;
    thread_tally *tally; /* the latest one used, or NULL */
    /* The frames down to the nearest of the same procedure, and to the nearest that also has the
     * same caller. 0 if there is none. */
    uint32_t recursion, edge_recursion;
    uint32_t caller;
    uint32_t index; /* in the ledger's nodes */
    bool inherited; /* from the database, where it may have children that are not here */
    bool stored;
};

struct thread_tally {
    int64_t thread_id;
    call_totals totals;
    stack_node *node;
};

typedef struct {
    trace_store *store;
    issue_log *issues;
    stack_node root; /* the empty stack */
    int64_t last_stack_id;
    pointer_map children, stackless, procedures, tallies;
    ARRAY_OF(stack_node *) nodes;
    bool all_defined; /* so no procedure needs a stand-in, and none is written */
    size_t bytes;     /* roughly what it has allocated */
} call_ledger;

/* `continued` says that the database already holds part of this trace. */
void ledger_open(call_ledger *ledger, issue_log *issues, bool continued);
void ledger_flush(call_ledger *ledger);
void ledger_free(call_ledger *ledger);

/* Gives a procedure that was never defined a stand-in name, and an issue. */
ledger_procedure *ledger_find_procedure(call_ledger *ledger, uint32_t source_id);

static inline uint64_t ledger_child_key(const stack_node *parent, uint32_t entry)
{
    return (uint64_t)parent->index << 32 | entry;
}

/* NULL if it is not in the cache: then add it, and set its recursion. */
static inline stack_node *ledger_child(const call_ledger *ledger, stack_node *parent,
                                       uint32_t entry)
{
    stack_node **recent = &parent->recent[entry % RECENT_CHILDREN];

    if (!*recent || (*recent)->key.entry != entry)
        *recent = map_get(&ledger->children, ledger_child_key(parent, entry));
    return *recent;
}

stack_node *ledger_add_child(call_ledger *ledger, const stack_node *parent, uint32_t entry);
stack_node *ledger_stackless(call_ledger *ledger, uint32_t caller, uint32_t procedure);

void ledger_switch_tally(call_ledger *ledger, stack_node *node, int64_t thread_id);

static inline call_totals *ledger_totals(call_ledger *ledger, stack_node *node, int64_t thread_id)
{
    if (__builtin_expect(!node->tally || node->tally->thread_id != thread_id, 0))
        ledger_switch_tally(ledger, node, thread_id);
    return &node->tally->totals;
}

/* Adds a call that has a duration. Returns whether it is among its procedure's slowest. */
static inline bool ledger_add_duration(call_ledger *ledger, stack_node *node, call_totals *totals,
                                       uint64_t ticks)
{
    totals->timed_calls++;
    totals->timed_ticks += ticks;
    totals->min_ticks = ticks < totals->min_ticks ? ticks : totals->min_ticks;
    totals->max_ticks = ticks > totals->max_ticks ? ticks : totals->max_ticks;
    durations_add(&node->procedure->spread, ticks, &ledger->bytes);
    return ticks >= node->procedure->spread.slow_ticks;
}

void ledger_add_slow(call_ledger *ledger, stack_node *node, const call_row *call,
                     uint64_t call_number);

#endif
