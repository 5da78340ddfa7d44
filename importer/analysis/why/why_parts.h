/* The steps of why_explain, and what they share. Each needs `call` and `usual`. */
#ifndef ANALYSIS_WHY_PARTS_H
#define ANALYSIS_WHY_PARTS_H

#include "analysis/why/why.h"
#include "input/id_map.h"

/* Fills `nodes`. */
void why_load_tree(call_explanation *why);
/* Fills `causes`, from `nodes`. */
void why_find_causes(call_explanation *why);
/* Fills the figures from samples, and lists the other sampled threads. */
void why_load_samples(call_explanation *why);
/* Fills the figures of the heap. */
void why_load_heap(call_explanation *why);
/* Adds what the hooks saw of other threads, and the marks. */
void why_load_meanwhile(call_explanation *why);

/* The waits within one compared call that no call of its thread has taken yet. Starts as {0}. */
typedef struct {
    const schedule_thread *thread; /* NULL if it has no waits */
    size_t next, end;
    ARRAY_OF(const thread_wait *) passed; /* those before `next` */
} why_wait_claims;

/* Loads `schedule`, and starts the claims of each compared call. */
void why_load_waits(call_explanation *why, why_wait_claims *claims);
/* Gives the node the waits that are left between two times. Calls must come in the cursor's order,
 * so that the innermost takes a wait. */
void why_claim_waits(call_explanation *why, size_t index, why_wait_claims *claims, why_node *node,
                     int64_t from_ns, int64_t to_ns);
/* Fills the chains of the first causes, and the time for which each thread held the call up. */
void why_follow_waits(call_explanation *why);

/* Adds the thread if it is new. The pointer lasts until the next call. */
why_thread *why_thread_of(call_explanation *why, thread_key key, const char *name);

static inline bool thread_keys_equal(thread_key a, thread_key b)
{
    return a.process_id == b.process_id && a.system_id == b.system_id;
}

/* The compared calls by one index: 0 is the slow one. */
static inline const subject_call *why_call_at(const call_explanation *why, size_t index)
{
    return index ? &why->usual.items[index - 1] : &why->call;
}

/* Adds a figure of the call at `index` to a pair. */
static inline void why_add(const call_explanation *why, size_t index, double pair[2], double value)
{
    pair[index ? USUAL : SLOW] += index ? value / (double)why->usual.count : value;
}

/* The part of a call's self time that lies in a stretch, as for calls_own_ns. */
int64_t why_own_ns(id_map *callees, const run_call *call, int64_t from_ns, int64_t to_ns);

#endif
