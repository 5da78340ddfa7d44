/* This layer's part of the shared state: see base/state.h. */
#ifndef NXP_HOOK_STATE_H
#define NXP_HOOK_STATE_H

#include "hook/alarm.h"
#include "hook/cost.h"
#include "hook/definitions.h"
#include "hook/tally.h"
#include "hook/thread.h"

struct nxp_hook_state {
    /* Every hook reads this, so it has a cache line to itself. Nonzero while capture is on. */
    _Alignas(64) _Atomic int64_t gate;
    _Alignas(64) nxp_threads threads;
    nxp_tallies tallies;
    _Atomic uint64_t stalls;
    _Atomic uint64_t stall_ticks;
    nxp_cost cost;
    nxp_alarm alarm;
    nxp_definitions definitions;
};

extern struct nxp_hook_state *nxp_hook_state;

#endif
