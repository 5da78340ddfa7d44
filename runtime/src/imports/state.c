#include "imports/state.h"

struct nxp_imports_state *nxp_imports_state;
