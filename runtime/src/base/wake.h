/* How any thread wakes the writer, and learns whether it makes progress. Takes no lock. */
#ifndef NXP_WAKE_H
#define NXP_WAKE_H

#include "base/base.h"

typedef struct nxp_writer {
    _Atomic bool running;
    _Atomic bool called;  /* it is awake, or has been woken */
    _Atomic bool awaited; /* some thread waits for `passed` */
    _Atomic uint64_t progress;
    _Atomic uint64_t stalled_at; /* the progress at which threads gave up waiting, plus 1 */
    HANDLE wake;
    HANDLE passed;
    HANDLE threads[2]; /* its own and the window's, or NULL */
} nxp_writer;

bool nxp_writer_is_running(void);
void nxp_writer_wake(void);

/* Wakes it unless that is under way. Returns whether that took a system call. */
bool nxp_writer_hurry(void);

/* A program that suspends all other threads, as a collector or a crash handler does, suspends the
 * runtime's too. A thread that has waited for them in vain calls this, which lets them run. */
void nxp_writer_thaw(void);

/* Wakes the threads that wait for the end of a pass. */
void nxp_writer_release_waiters(void);

#endif
