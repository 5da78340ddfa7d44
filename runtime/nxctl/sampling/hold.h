/* A hold: suspend a thread, copy its registers and its stack, and resume it.
 *
 * Several threads can be held at once. Meanwhile nothing is unwound or written. */
#ifndef SAMPLER_HOLD_H
#define SAMPLER_HOLD_H

#include "nxp_beacon.h"
#include "sampling/guard.h"
#include "threads/clocks.h"

enum { KNOWN_WAITS = 32, MOST_AT_ONCE = 32 };

typedef struct {
    uint8_t *bytes;
    size_t size;
} stack_room;

typedef struct {
    sampled_thread *thread;
    guard_slot *slot;
    uint64_t free_step;
    bool has_copy;
    stack_copy copy;
    stack_room room;
    uint64_t begun; /* before the call that suspends it */
    uint64_t start, time,
        end; /* it stood still from the first, was read at the second, and went on */
    uint64_t beacon_start;
} thread_hold;

typedef struct {
    HANDLE process;
    nxp_beacon *beacon;
    thread_hold holds[MOST_AT_ONCE];
    uint64_t answer_ticks; /* what GetThreadContext usually takes */
    uint64_t resume_ticks; /* what ResumeThread usually takes, on the beacon's clock */
    /* A hold does not delay a thread that is in a wait, so the runtime is not told of it. Whether
     * it is in one must be known at once, and so from earlier samples. */
    uint64_t waits[KNOWN_WAITS];
    stack_room room;
} holder;

void holder_open(holder *holds, HANDLE process, nxp_beacon *beacon);
void holder_close(holder *holds);
/* Ends the holds that a thread left open when it was given up. */
void holder_end_all(holder *holds);

void holder_learn_wait(holder *holds, uint64_t address);

/* Fails if the thread is ending. Otherwise hold_end must follow. */
bool hold_begin(holder *holds, thread_hold *hold, sampled_thread *thread);
/* Sets has_copy, and renews the thread's clock. */
void hold_read(holder *holds, thread_hold *hold, const clock_source *clocks);
/* Clears has_copy if the guardian took over. */
void hold_end(holder *holds, thread_hold *hold);

/* Room for a copy of `size` bytes from `top`, at addresses outside those of the original. */
uint8_t *stack_room_for(stack_room *room, uint64_t top, size_t size);

#endif
