#include "waits/state.h"

struct nxp_waits_state *nxp_waits_state;
