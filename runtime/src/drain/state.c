#include "drain/state.h"

struct nxp_drain_state *nxp_drain_state;
