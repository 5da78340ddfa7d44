/* The rounds of sampling: which threads are looked at and held, and when. */
#ifndef SAMPLER_ROUND_H
#define SAMPLER_ROUND_H

#include "sampling/sampler.h"

/* Finds the threads and reads their clocks. Sampling begins here, unless it is paused. */
void round_open(sampler *state);
/* Nothing is accounted for between the two. Settle before the first. */
void round_pause(sampler *state);
void round_resume(sampler *state, uint64_t now);

/* Returns when the next round is due. */
uint64_t round_run(sampler *state);
/* Moves into the log what can be divided well by now. */
void round_flush(sampler *state);
/* Moves all up to `now` into the log, before a pause, a snapshot or the end. */
void round_settle(sampler *state, uint64_t now);

#endif
