#include "observe/state.h"

struct nxp_observe_state *nxp_observe_state;
