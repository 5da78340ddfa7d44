/* Sets one call or frame beside the usual one, and finds what it did that the usual one does not.
 *
 * The usual call is the mean of several that took about the median time, and came nearest to it.
 * In a pair of figures, SLOW is that of the one call and USUAL that mean. Times are seconds. */
#ifndef ANALYSIS_WHY_H
#define ANALYSIS_WHY_H

#include "analysis/calls/spread.h"
#include "analysis/waits/chain.h"

enum { SLOW, USUAL };

/* A call path beneath the subject. Recursion is folded into the outermost call. */
typedef struct {
    const profile_procedure *procedure; /* NULL in node 0 of a loop frame */
    size_t parent, depth;               /* node 0 is the subject; a parent's index is lower */
    double calls[2], own[2], total[2];
    double waited[2];                /* the part of `own` that was in recorded waits */
    int64_t waits;                   /* how many the slow call had */
    const thread_wait *longest_wait; /* of those; may be NULL */
} why_node;

typedef enum {
    CAUSE_LONGER,     /* the node's own code took longer */
    CAUSE_MORE_OFTEN, /* it was called more often */
    CAUSE_NEW,        /* it is not usually called */
    CAUSE_WAITED,     /* it waited longer */
} cause_kind;

/* Causes do not overlap, so their extra times add up. */
typedef struct {
    cause_kind kind;
    size_t node;  /* where several paths had the same cause, the heaviest */
    size_t inner; /* the node at or beneath it that holds most of the extra time as its own */
    double calls[2], seconds[2];
    double extra;
    wait_chain chain; /* from the longest wait of `inner`; empty unless waits explain it */
} why_cause;

/* Where samples found the thread. */
typedef struct {
    const profile_procedure *owner;   /* the program's topmost code; may be NULL */
    const profile_procedure *library; /* the function that it called, or NULL */
    bool is_waiting;
    double seconds[2];
} why_place;

typedef ARRAY_OF(why_place) why_places;

/* What another thread did during the call. */
typedef struct {
    thread_key key;
    const char *name;
    double running, waiting, queued;    /* NaN without samples */
    const profile_procedure *procedure; /* where most of its time went; may be NULL */
    const profile_procedure *library;
    double seconds; /* there */
    double awaited; /* the call's time in the waits that this thread ended */
} why_thread;

typedef struct {
    double seconds; /* after the call's start */
    const char *text;
} why_mark;

/* Starts as {0}, and borrows the run. */
typedef struct {
    call_subject subject;
    subject_call call;
    const char *thread;
    subject_calls usual; /* empty if there is no other whole call */
    double seconds[2];

    run_schedule schedule;
    ARRAY_OF(why_node) nodes;
    ARRAY_OF(why_cause) causes; /* the largest first */

    bool has_states; /* the sampler covered the call, even if no sample fell in it */
    int64_t samples; /* that overlap the call */
    double running[2], waiting[2], queued[2], profiler[2];
    why_places places; /* the most extra time first */
    const char *line;  /* "world.c:12", where the first place spent most; may be NULL */

    double allocations[2], allocated_bytes[2]; /* by its thread, from the heap; 0 if not recorded */

    ARRAY_OF(why_thread) threads; /* the longest awaited first, and then the busiest */
    ARRAY_OF(why_mark) marks;     /* the first few */
} call_explanation;

void why_explain(const call_subject *subject, const call_spread *spread, const subject_call *call,
                 call_explanation *why);
void why_free(call_explanation *why);

static inline double why_extra(const double pair[2])
{
    return pair[SLOW] - pair[USUAL];
}

#endif
