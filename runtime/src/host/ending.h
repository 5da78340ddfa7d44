/* Records how the process ends, and gets the events on to disk before a crash ends it.
 *
 * The program can displace an unhandled-exception filter, so the runtime watches first-chance
 * exceptions, and never handles one. It cannot know which will be fatal, and acts on each that
 * could be. Only C++ exceptions are too frequent for that, and are left to a filter: see
 * host/service.c. For the holder of the lock. */
#ifndef NXP_ENDING_H
#define NXP_ENDING_H

#include "base/base.h"
#include "nxp_trace.h"

/* The latest snapshot that an alarm caused. */
typedef struct nxp_crash_snapshot {
    uint64_t number; /* of its file, or 0 */
    uint64_t end_offset;
    nxp_end_record end;
    bool certain; /* it has an ending, and not only an exception that may yet be handled */
} nxp_crash_snapshot;

/* Does what a thread has asked for with hook/alarm.h, and writes again a snapshot that was cut. */
void nxp_ending_serve(void);

/* The process is exiting, and the trace is about to be closed. */
void nxp_ending_at_exit(void);

#endif
