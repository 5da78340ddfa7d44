#include "drain/counting_tallies.h"

#include "base/lock.h"
#include "drain/run.h"
#include "drain/state.h"
#include "hook/state.h"

_Static_assert((size_t)NXP_MAX_COUNTED <= NXP_RUN_LENGTH, "one run must hold a whole tally");

static size_t place_of(const nxp_procedure *procedure)
{
    return (procedure->entry_address & NXP_TALLY_MASK) / 4;
}

static uint64_t counter_of(const nxp_tally *tally, const nxp_procedure *procedure)
{
    return tally->counters[place_of(procedure)];
}

bool nxp_tallies_add(const nxp_procedure *procedure)
{
    nxp_tallies *tallies = &nxp_drain_state->tallies;
    size_t place = tallies->count;

    for (size_t i = 0; i < tallies->count; i++) {
        if (!tallies->procedures[i])
            place = i;
        else if (place_of(tallies->procedures[i]) == place_of(procedure))
            return false;
    }
    if (place == NXP_MAX_COUNTED)
        return false;
    /* The counter may have served another procedure before. */
    NXP_FOR_EACH_THREAD(thread)
    {
        if (thread->tally)
            thread->tally->taken[place] = counter_of(thread->tally, procedure);
    }
    nxp_order_stores();
    tallies->procedures[place] = procedure;
    nxp_order_stores();
    tallies->count += place == tallies->count;
    return true;
}

void nxp_tallies_remove(const nxp_module *module)
{
    nxp_tallies *tallies = &nxp_drain_state->tallies;

    for (size_t i = 0; i < tallies->count; i++) {
        uintptr_t offset = (uintptr_t)tallies->procedures[i] - (uintptr_t)module->procedures;

        if (offset < module->procedure_count * sizeof(nxp_procedure))
            tallies->procedures[i] = NULL;
    }
}

bool nxp_tally_has_news(const nxp_thread *thread)
{
    const nxp_tallies *tallies = &nxp_drain_state->tallies;
    const nxp_tally *tally = thread->tally;

    for (size_t i = 0; tally && i < tallies->count; i++) {
        if (tallies->procedures[i] && counter_of(tally, tallies->procedures[i]) != tally->taken[i])
            return true;
    }
    return false;
}

void nxp_tally_take(nxp_run *run)
{
    nxp_tallies *tallies = &nxp_drain_state->tallies;
    nxp_tally *tally = run->thread->tally;

    for (size_t i = 0; i < tallies->count; i++) {
        const nxp_procedure *procedure = tallies->procedures[i];

        tallies->reading[i] = procedure ? counter_of(tally, procedure) : tally->taken[i];
        uint64_t calls = tallies->reading[i] - tally->taken[i];
        if (procedure && calls > 0)
            nxp_run_emit(run, NXP_EVENT_COUNT, procedure->id, calls);
        run->program_events += calls;
    }
    nxp_journal_copy(tally->taken, tallies->reading, tallies->count * sizeof *tally->taken);
}
