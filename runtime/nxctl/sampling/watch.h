/* The time for which a process is watched: its beginning, its pauses, and settling up to a moment.
 */
#ifndef SAMPLER_WATCH_H
#define SAMPLER_WATCH_H

#include "sampling/sampler.h"

/* Finds the threads and reads their clocks. Sampling begins here, unless it is paused. */
void watch_open(sampler *state);
/* Finds the threads that are new, and opens the clocks that can be read by now. */
void watch_open_threads(sampler *state);
/* Sets has_source and returns true, unless it is too early to tell. */
bool watch_choose_source(sampler *state, uint64_t now);

/* Nothing is accounted for between the two. Settle before the first. */
void watch_pause(sampler *state);
void watch_resume(sampler *state, uint64_t now);

/* Moves into the log what can be divided well by now. */
void watch_flush(sampler *state);
/* Moves all up to `now` into the log, before a pause, a snapshot or the end. */
void watch_settle(sampler *state, uint64_t now);

#endif
