#include "trace/state.h"

struct nxp_trace_state *nxp_trace_state;
