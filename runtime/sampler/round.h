/* One round of sampling: which threads are looked at, and what time each sample stands for. */
#ifndef SAMPLER_ROUND_H
#define SAMPLER_ROUND_H

#include "hold.h"
#include "log.h"

typedef struct {
    holder holds;
    module_list modules;
    thread_list threads;
    frame_table frames;
    sample_log log;
    unwound_stack unwound; /* scratch */

    uint64_t period;    /* as asked for */
    bool counts_cycles; /* QueryThreadCycleTime works */
    uint64_t random;
    uint64_t last_round;             /* threads that are new now were born after this */
    uint64_t interval;               /* the mean from that round to the next */
    uint64_t hold_ticks, look_ticks; /* typical costs */
    size_t busy_count, idle_count, round_holds;
    bool is_starved; /* busy threads are so many that each gets under a quarter of its rate */
    uint64_t running_samples;
} sampler;

/* Sampling begins, or goes on after a pause: no sample will stand for the time before. */
void round_begin(sampler *state, uint64_t now);
/* Returns when the next round is due. */
uint64_t round_run(sampler *state);
/* Accounts for the time of waiting threads up to `now`, before a pause, a snapshot or the end. */
void round_settle(sampler *state, uint64_t now);

#endif
