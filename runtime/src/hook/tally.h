/* Where a thread counts the calls of auto mode's untimed procedures.
 *
 * A hook has no time to look anything up, so a few bits of its return address choose the counter.
 * A procedure whose counter is taken therefore stays timed. Only the thread writes its counters. */
#ifndef NXP_TALLY_H
#define NXP_TALLY_H

#include "hook/thread.h"

enum { NXP_MAX_COUNTED = 2048 };

typedef struct nxp_tally {
    volatile uint64_t counters[NXP_TALLY_MASK / 4 + 1];
    uint64_t taken[NXP_MAX_COUNTED]; /* how much of each listed procedure's counter */
} nxp_tally;

/* Out of the rings' budget. A thread that gets none has its calls counted from its ring. */
bool nxp_tally_give(nxp_thread *thread);
void nxp_tally_free(nxp_thread *thread);

#endif
