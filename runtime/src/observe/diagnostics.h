/* The runtime's counters, and what NEXUS_PROFILE_TRACE prints. Nothing here touches a hook. */
#ifndef NXP_DIAGNOSTICS_H
#define NXP_DIAGNOSTICS_H

#include "base/base.h"
#include "nxprof.h"

typedef struct nxp_diagnostics {
    nxp_counters last; /* at the last summary */
    uint64_t last_time;
} nxp_diagnostics;

/* For any thread, without the lock. */
void nxp_diagnostics_counters(nxp_counters *counters);

/* For the holder of the lock. */
void nxp_diagnostics_started(void);
void nxp_diagnostics_summary(const char *occasion);

#endif
