/* This layer's part of the shared state: see base/state.h. It changes under the loader lock. */
#ifndef NXP_IMPORTS_STATE_H
#define NXP_IMPORTS_STATE_H

#include "base/base.h"

struct nxp_imports_state {
    uint8_t *thunks;               /* see nxp_thunks.h; NULL until they are made */
    const uint8_t *system_core[3]; /* ntdll, kernel32 and kernelbase */
    bool replaced;                 /* the modules' tables lead to the thunks */
    bool told_of_refusal;
};

extern struct nxp_imports_state *nxp_imports_state;

#endif
