/* This layer's part of the shared state: see base/state.h. */
#ifndef NXP_DRAIN_STATE_H
#define NXP_DRAIN_STATE_H

#include "drain/counting.h"
#include "drain/counting_tallies.h"
#include "drain/spike.h"
#include "drain/stacks.h"

struct nxp_drain_state {
    nxp_spike spike;
    nxp_stacks stacks;
    nxp_counting counting;
    nxp_tally_reader tally_reader;
};

extern struct nxp_drain_state *nxp_drain_state;

#endif
