#include "host/state.h"

struct nxp_host_state *nxp_host_state;
