/* Notices Ctrl+C, Ctrl+Break and a closing console, by the thread that the system starts for them.
 *
 * The exit code does not tell: a program's own handler chooses any, and Wine 8's gives 0. A handler
 * of the runtime's would not either, for the program's come first. */
#ifndef NXP_INTERRUPT_H
#define NXP_INTERRUPT_H

#include "base/base.h"

typedef struct nxp_interrupt {
    LONG(NTAPI *query_thread)(HANDLE thread, int kind, void *value, ULONG size, ULONG *used);
    const void *routines[2]; /* where such a thread starts, on Windows and under Wine */
    _Atomic bool seen;       /* while capture was on */
} nxp_interrupt;

/* Under the loader lock. */
void nxp_interrupt_init(void);

/* The calling thread has just started. */
void nxp_interrupt_thread_starting(void);

#endif
