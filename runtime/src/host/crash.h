/* Gets the events on to disk before a crash ends the process.
 *
 * An unhandled-exception filter would displace the program's own, so this only watches first-chance
 * exceptions and never handles one. It cannot know which will be fatal, and acts on each that could
 * be. */
#ifndef NXP_CRASH_H
#define NXP_CRASH_H

#include "base/base.h"
#include "nxp_trace.h"

typedef struct nxp_crash {
    uint64_t last_snapshot; /* the number of its file, or 0 */
} nxp_crash;

/* The vectored handler's work. */
void nxp_crash_notice(const EXCEPTION_RECORD *exception);

/* For the holder of the lock: does what a crashing thread has asked for. */
void nxp_crash_serve(void);

#endif
