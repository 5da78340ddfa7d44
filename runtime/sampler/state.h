/* Whether a sampled thread was running or waiting. */
#ifndef SAMPLER_STATE_H
#define SAMPLER_STATE_H

#include "threads.h"

enum { PROCESSOR_STEP_MS = 10 }; /* the least by which a thread's processor time grows */

/* Whether the frame is in a system call that does nothing but wait. */
bool state_is_wait(const frame *top);

/* Takes the thread's processor time as it is `now`. Returns by how much it has grown. */
uint64_t state_note_processor(sampled_thread *thread, uint64_t processor_ticks, uint64_t now);

/* A hold costs even a waiting thread some processor time, which is no sign of work. */
void state_note_hold(sampled_thread *thread, uint64_t hold_ticks);

/* The state of a sample that stands for `weight` ticks. `is_same_place` says that the instruction
 * and the stack pointer are those of the thread's last sample. */
nxp_sample_state state_decide(sampled_thread *thread, const frame *top, bool is_same_place,
                              uint64_t weight, uint64_t now);

#endif
