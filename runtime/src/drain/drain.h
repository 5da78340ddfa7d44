/* Empties the threads' rings into the open trace. For the holder of the lock.
 *
 * Threads are independent until a stack passes from one to another, as a fiber or as reused memory.
 * So each is read up to its next boundary, and boundaries are crossed in order of time. */
#ifndef NXP_DRAIN_H
#define NXP_DRAIN_H

#include "base/base.h"
#include "nxp_trace.h"

/* Takes the events that were complete at the call. Returns false if it had to leave some, behind a
 * boundary that another thread was just then recording. */
bool nxp_drain(void);

/* Leaves none. */
void nxp_drain_all(void);

/* Takes them without reading them, and counts them as lost. */
void nxp_drain_discard(nxp_gap_reason reason);

/* Finds the threads that have ended, and makes the state of those with nothing left to read
 * reusable. With `thorough`, it also finds those that were killed without notice. */
void nxp_drain_retire(bool thorough);

#endif
