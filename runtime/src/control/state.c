#include "control/state.h"

struct nxp_control_state *nxp_control_state;
