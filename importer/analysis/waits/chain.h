/* Follows a wait to its cause: what its waker did meanwhile, and on from there if that waited. */
#ifndef WAITS_CHAIN_H
#define WAITS_CHAIN_H

#include "analysis/waits/path.h"

enum { CHAIN_LINKS = 8 };

typedef struct {
    const schedule_thread *thread;
    const thread_wait *wait;
} chain_link;

/* Starts as {0}, and borrows the schedule. */
typedef struct {
    chain_link links[CHAIN_LINKS]; /* each later one is a wait of the one before's waker */
    size_t count;
    /* If the last wait has a waker: what that did for longest meanwhile. */
    const profile_procedure *procedure; /* may be NULL */
    thread_state state;
    int64_t ns;
    int64_t queued_ns; /* the part of that in which it had no processor to run on */
} wait_chain;

void chain_follow(const run_schedule *schedule, chain_link first, wait_chain *chain);

#endif
