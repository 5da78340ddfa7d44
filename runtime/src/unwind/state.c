#include "unwind/state.h"

struct nxp_unwind_state *nxp_unwind_state;
