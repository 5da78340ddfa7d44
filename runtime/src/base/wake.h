/* How any thread wakes the writer, and learns whether it gets on. Takes no lock. */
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
} nxp_writer;

bool nxp_writer_is_running(void);
void nxp_writer_wake(void);

/* Wakes it unless that is under way. Returns whether that took a system call. */
bool nxp_writer_hurry(void);

/* Wakes the threads that wait for the end of a pass. */
void nxp_writer_release_waiters(void);

#endif
