#include "modules/state.h"

struct nxp_modules_state *nxp_modules_state;
