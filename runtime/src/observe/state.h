/* This layer's part of the shared state: see base/state.h. */
#ifndef NXP_OBSERVE_STATE_H
#define NXP_OBSERVE_STATE_H

#include "observe/diagnostics.h"
#include "observe/etw.h"

struct nxp_observe_state {
    /* The totals that drain/ adds to. The other layers keep their own. */
    _Atomic uint64_t events;
    _Atomic uint64_t counted_procedures;
    nxp_etw etw;
    nxp_diagnostics diagnostics;
};

extern struct nxp_observe_state *nxp_observe_state;

#endif
