#include "hook/state.h"

struct nxp_hook_state *nxp_hook_state;
