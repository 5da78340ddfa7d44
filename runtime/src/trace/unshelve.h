/* Writes the window of trace/shelf.h as a trace file. For the holder of the lock. */
#ifndef NXP_UNSHELVE_H
#define NXP_UNSHELVE_H

#include "base/base.h"
#include "nxp_trace.h"

/* The shelf stays as it is. Fails after a message. */
bool nxp_unshelve(nxp_end_reason reason);

#endif
