/* This layer's part of the shared state: see base/state.h. */
#ifndef NXP_MODULES_STATE_H
#define NXP_MODULES_STATE_H

#include "modules/module.h"
#include "modules/sites.h"

struct nxp_modules_state {
    nxp_module *first;
    uint32_t next_key;
    _Atomic uint32_t loads; /* of modules, so far; for any thread to read */
    bool has_untimed;       /* some module has had a procedure with no exits */
    nxp_sites sites;
};

extern struct nxp_modules_state *nxp_modules_state;

#endif
