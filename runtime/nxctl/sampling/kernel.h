/* The kernel source: Linux says when each thread ran, and samples it by its processor time.
 *
 * Its samples lack the Windows stack inside a system call, and the outer frames of a very deep
 * stack. For those, it asks for holds. */
#ifndef SAMPLER_KERNEL_H
#define SAMPLER_KERNEL_H

#include "sampling/sampler.h"

/* Enters the records that have come, up to `limit`. */
void kernel_read(sampler *state, uint64_t limit);
/* Brings the thread's ledger up to the time that has been read. */
void kernel_catch_up(sampler *state, sampled_thread *thread);

/* The thread's clock has just been read. */
void kernel_note_look(sampled_thread *thread, uint64_t now);
/* A hold has been unwound into state->unwound. `kind` is that of its sighting. */
void kernel_note_hold(sampler *state, const thread_hold *hold, frame *top, uint8_t kind);

/* Whether the thread is to be held in this round, whatever it is doing. */
bool kernel_wants_hold(sampler *state, const sampled_thread *thread, uint64_t now);

#endif
