/* How long each thread of a process has run and queued, by the best clocks that the system has. */
#ifndef SAMPLER_CLOCKS_H
#define SAMPLER_CLOCKS_H

#include "threads/threads.h"

typedef enum {
    CLOCKS_CYCLES, /* Windows: exact, and still there after a thread's end, but none for the queue
                    */
    CLOCKS_LINUX,  /* Wine: exact, with the queue */
    CLOCKS_COARSE, /* GetThreadTimes, which moves in steps of 10 to 16 ms */
} clock_kind;

typedef struct {
    clock_kind kind;
    HANDLE process;
    proc_process proc;
    uint64_t patience; /* until then, a started thread that /proc does not show changes nothing */
    bool has_any;
} clock_source;

void clocks_open(clock_source *source, HANDLE process);
void clocks_close(clock_source *source);
/* Sets the thread's has_clock, if it can be read by now. */
bool clocks_attach(clock_source *source, sampled_thread *thread);
/* Renews the thread's `clock`. Fails if that is gone with the thread. */
bool clocks_read(const clock_source *source, sampled_thread *thread);
/* The processor time of all its threads, ended ones too, and by how much that can be too low. */
bool clocks_read_process(const clock_source *source, uint64_t *ticks, uint64_t *lag);

#endif
