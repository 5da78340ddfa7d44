#include "hook/tally.h"

#include "base/memory.h"
#include "base/state.h"
#include "hook/state.h"

/* The thread and a loading module can both be here at once. Committing twice does no harm, and
 * whoever raises the size accounts for the memory. */
static bool commit(nxp_thread *thread, size_t size)
{
    nxp_tally *tally = thread->reserved_tally;
    size_t had = thread->tally_size;

    if (had < size && !(VirtualAlloc((void *)tally->counters, size, MEM_COMMIT, PAGE_READWRITE) &&
                        VirtualAlloc(tally->taken, size, MEM_COMMIT, PAGE_READWRITE)))
        return false;
    while (had < size && !atomic_compare_exchange_weak(&thread->tally_size, &had, size)) {
    }
    if (had < size) {
        nxp_base_state->memory.committed += 2 * (size - had);
        nxp_base_state->memory.budgeted += 2 * (size - had);
    }
    return true;
}

bool nxp_tally_prepare(nxp_thread *thread)
{
    const nxp_tallies *tallies = &nxp_hook_state->tallies;

    if (!thread->tally_size &&
        nxp_base_state->memory.budgeted + 2 * tallies->size > nxp_base_state->settings.ring_budget)
        return false;
    if (!thread->reserved_tally)
        thread->reserved_tally = nxp_pages_reserve(sizeof(nxp_tally));
    /* Pairs with nxp_tallies_grow: it sees this reservation, or the size is read after its store.
     */
    return thread->reserved_tally && commit(thread, tallies->size);
}

bool nxp_tally_create(nxp_thread *thread)
{
    if (nxp_tally_prepare(thread))
        thread->tally = thread->reserved_tally;
    return thread->tally != NULL;
}

void nxp_tally_free(nxp_thread *thread)
{
    size_t size = 2 * atomic_exchange(&thread->tally_size, 0);

    thread->tally = NULL;
    nxp_budget_return(size);
    nxp_pages_free(atomic_exchange(&thread->reserved_tally, NULL), size);
}

bool nxp_tallies_grow(size_t count)
{
    nxp_tallies *tallies = &nxp_hook_state->tallies;
    size_t size = (count * sizeof(uint64_t) + NXP_PAGE_SIZE - 1) / NXP_PAGE_SIZE * NXP_PAGE_SIZE;

    if (count > NXP_TALLY_CAPACITY)
        return false;
    if (size > tallies->size)
        tallies->size = size;
    NXP_FOR_EACH_THREAD(thread)
    {
        if (thread->reserved_tally && !commit(thread, size))
            return false;
    }
    return true;
}
