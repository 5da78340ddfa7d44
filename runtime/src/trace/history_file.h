/* Writes the history as a trace file. For the holder of the lock. */
#ifndef NXP_HISTORY_FILE_H
#define NXP_HISTORY_FILE_H

#include "base/base.h"
#include "nxp_trace.h"

/* The history stays as it is. Fails after a message. */
bool nxp_history_write(nxp_end_reason reason);

#endif
