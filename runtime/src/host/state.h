/* This layer's part of the shared state: see base/state.h. */
#ifndef NXP_HOST_STATE_H
#define NXP_HOST_STATE_H

#include "host/ending.h"
#include "host/interrupt.h"
#include "host/resident.h"
#include "modules/module.h"

struct nxp_host_state {
    nxp_resident resident;
    nxp_module *host; /* whose code the runtime's threads and callbacks run */
    DWORD witness_id;
    uintptr_t witness_limit; /* the lowest address of its stack, or 0 if that is unknown */
    nxp_interrupt interrupt;
    unsigned failed_listings; /* of the process's threads, in a row */
    bool writer_missed;       /* it could not be started, and the user has been told */
    nxp_crash_snapshot crash_snapshot;
};

extern struct nxp_host_state *nxp_host_state;

#endif
