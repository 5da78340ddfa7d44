/* The steps of why_explain, and what they share. Each needs `call` and `usual`. */
#ifndef ANALYSIS_WHY_PARTS_H
#define ANALYSIS_WHY_PARTS_H

#include "analysis/why/why.h"
#include "input/id_map.h"

/* Fills `nodes`. */
bool why_load_tree(call_explanation *why, error_info *error);
/* Fills `causes`, from `nodes`. */
void why_find_causes(call_explanation *why);
/* Fills the figures from samples, and lists the other sampled threads. */
bool why_load_samples(call_explanation *why, error_info *error);
/* Fills the figures of the heap. */
bool why_load_heap(call_explanation *why, error_info *error);
/* Adds what the hooks saw of other threads, and the marks. */
bool why_load_meanwhile(call_explanation *why, error_info *error);

/* Adds the thread if it is new. The pointer lasts until the next call. */
why_thread *why_thread_of(call_explanation *why, thread_key key, const char *name);
/* Looks up a traced thread. `name` may be NULL, and otherwise gets text for the caller to free. */
bool why_read_thread(const call_explanation *why, int64_t thread_id, thread_key *key, char **name,
                     error_info *error);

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

/* The part of a call's self time that lies in a stretch. It must get every call of the fiber that
 * overlaps the stretch, in the cursor's order. `callees` starts as {0}, and serves one stretch. */
int64_t why_own_ns(id_map *callees, const run_call *call, int64_t from_ns, int64_t to_ns);

/* A cursor over the calls that overlap the filter's range, on any thread and in any window. It
 * keeps its input in `whole`. */
call_cursor *why_open_calls(const call_explanation *why, run_input *whole,
                            const call_filter *filter);

#endif
