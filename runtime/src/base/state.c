#include "base/state.h"

struct nxp_base_state *nxp_base_state;
