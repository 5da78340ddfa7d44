/* The steps of why_explain that use the recorded waits. */
#ifndef ANALYSIS_WHY_WAITS_H
#define ANALYSIS_WHY_WAITS_H

#include "analysis/why/why_parts.h"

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

#endif
