#include "hook/tally.h"

#include "base/memory.h"

bool nxp_tally_give(nxp_thread *thread)
{
    if (!nxp_budget_take(sizeof(nxp_tally)))
        return false;
    thread->tally = nxp_pages_allocate(sizeof(nxp_tally));
    if (!thread->tally)
        nxp_budget_return(sizeof(nxp_tally));
    return thread->tally != NULL;
}

void nxp_tally_free(nxp_thread *thread)
{
    nxp_tally *tally = atomic_exchange(&thread->tally, NULL);

    if (tally)
        nxp_budget_return(sizeof *tally);
    nxp_pages_free(tally, sizeof *tally);
}
