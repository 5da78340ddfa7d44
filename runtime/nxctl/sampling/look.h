/* A look reads a thread's clock, and tells whether a hold could learn anything. A thread that stays
 * in one wait is held once, and one that comes back to the same stack is not held again. */
#ifndef SAMPLER_LOOK_H
#define SAMPLER_LOOK_H

#include "sampling/sampler.h"

typedef enum {
    LOOK_DONE,    /* it has ended, or is where it was */
    LOOK_QUEUED,  /* it is ready, and has not run since its last hold */
    LOOK_RAN,     /* it is ready, and has moved on */
    LOOK_BLOCKED, /* in a place that is not known */
} look_result;

look_result look_at(sampler *state, sampled_thread *thread);
/* Turns a hold that has ended into a sighting. `was_blocked` is from the look before it. */
void look_into(sampler *state, const thread_hold *hold, bool was_blocked);

#endif
