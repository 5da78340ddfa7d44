/* Which procedure each counter of the threads' tallies stands for, and how their counts get into
 * the trace. For the holder of the lock. */
#ifndef NXP_COUNTING_TALLIES_H
#define NXP_COUNTING_TALLIES_H

#include "hook/tally.h"
#include "modules/module.h"

typedef struct nxp_tallies {
    size_t count;
    const nxp_procedure *procedures[NXP_MAX_COUNTED]; /* NULL where the module has gone */
    uint64_t reading[NXP_MAX_COUNTED];
} nxp_tallies;

/* Fails if its counter is taken, or the list is full. */
bool nxp_tallies_add(const nxp_procedure *procedure);
void nxp_tallies_remove(const nxp_module *module);

bool nxp_tally_has_news(const nxp_thread *thread);

/* Emits the new calls into a run that pushes no frame. */
struct nxp_run;
void nxp_tally_take(struct nxp_run *run);

#endif
