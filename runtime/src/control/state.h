/* This layer's part of the shared state: see base/state.h. */
#ifndef NXP_CONTROL_STATE_H
#define NXP_CONTROL_STATE_H

#include "control/snapshot.h"

struct nxp_control_state {
    bool resume;                /* a module that finds no other should start a capture */
    bool stop_failed;           /* and no reply has reported it yet */
    _Atomic bool window_missed; /* it could not be made, and the user has been told */
    uint64_t next_flush_ms;
    uint64_t chores_ms;
    nxp_snapshots snapshots;
};

extern struct nxp_control_state *nxp_control_state;

#endif
