/* Measures what the hooks cost on this machine, back to back and with warm caches. */
#ifndef NXP_COST_H
#define NXP_COST_H

#include "modules/module.h"

typedef struct nxp_cost {
    uint32_t clock_milliticks;
    uint32_t hook_milliticks;
    uint32_t count_milliticks;
} nxp_cost;

/* Runs the real hooks on a ring of its own. No other code of this module may be running. */
void nxp_cost_measure(const nxp_hooks *hooks);

#endif
