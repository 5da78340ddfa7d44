/* A hold: suspend a thread, copy its registers and its stack, and resume it.
 *
 * Between the two calls nothing allocates, writes a file or waits for anything but the system. */
#ifndef SAMPLER_HOLD_H
#define SAMPLER_HOLD_H

#include "guard.h"
#include "nxp_beacon.h"
#include "threads.h"

enum { KNOWN_WAITS = 32 };

typedef struct {
    HANDLE process;
    guard_slot *slot;
    nxp_beacon *beacon;
    uint8_t *room;         /* for copies of stacks */
    uint64_t resume_ticks; /* what ResumeThread usually takes, on the beacon's clock */
    uint64_t waits[KNOWN_WAITS];
    /* Of the last hold: */
    stack_copy copy;
    uint64_t start, end;
} holder;

bool holder_open(holder *holds, HANDLE process, nxp_beacon *beacon);
void holder_close(holder *holds);

/* A hold does not delay a thread that is in a wait, so the runtime is not told of it. Whether it is
 * in one must be known at once, and so from earlier samples. */
void holder_learn_wait(holder *holds, uint64_t address);

/* Fails if the thread is ending, or if the guardian took over. */
bool hold_thread(holder *holds, sampled_thread *thread);

#endif
