#include "drain/counting_tallies.h"

#include "base/lock.h"
#include "base/state.h"
#include "drain/batch.h"
#include "drain/state.h"
#include "hook/state.h"
#include "modules/counter.h"
#include "modules/state.h"

/* With the wait for the next write, this bounds what a kill loses. */
enum { READ_EVERY_MS = 150 };

/* The lowest range that no loaded module has, so that reloading a DLL makes no tally grow. */
static size_t find_free_counters(size_t count)
{
    size_t first = 0;

    for (bool moved = true; moved;) {
        moved = false;
        NXP_FOR_EACH_MODULE(other)
        {
            size_t end = other->first_counter + other->procedure_count;

            if (other->has_counters && first < end && other->first_counter < first + count) {
                first = end;
                moved = true;
            }
        }
    }
    return first;
}

static void forget(size_t first, size_t count)
{
    NXP_FOR_EACH_THREAD(thread)
    {
        nxp_tally *tally = thread->tally;

        for (size_t i = first; tally && i < first + count; i++) {
            if (tally->taken[i] != tally->counters[i]) /* an unused page stays unwritten */
                tally->taken[i] = tally->counters[i];
        }
    }
}

void nxp_tallies_add_module(nxp_module *module)
{
    if (!nxp_may_count() || !nxp_module_prepare(module))
        return;
    module->first_counter = find_free_counters(module->procedure_count);
    if (!nxp_tallies_grow(module->first_counter + module->procedure_count))
        return;
    forget(module->first_counter, module->procedure_count);
    nxp_counters_install(module, nxp_hook_state->tallies.teb_offset);
    module->has_counters = true;
}

void nxp_tallies_reset(void)
{
    NXP_FOR_EACH_MODULE(module)
    {
        if (module->has_counters)
            forget(module->first_counter, module->procedure_count);
    }
    nxp_hook_state->tallies.wanted = nxp_only_counts();
}

bool nxp_tallies_are_due(void)
{
    uint64_t now_ms = GetTickCount64();

    if (now_ms < nxp_drain_state->tally_reader.due_ms)
        return false;
    nxp_drain_state->tally_reader.due_ms = now_ms + READ_EVERY_MS;
    return true;
}

/* The first of the module's procedures from `index` on that has new calls, or their count. */
static size_t find_changed(const nxp_tally *tally, const nxp_module *module, size_t index)
{
    const volatile uint64_t *counters = tally->counters + module->first_counter;
    const uint64_t *taken = tally->taken + module->first_counter;

    if (!module->has_counters)
        return module->procedure_count;
    while (index < module->procedure_count && counters[index] == taken[index])
        index++;
    return index;
}

bool nxp_tally_has_changed(const nxp_thread *thread)
{
    NXP_FOR_EACH_MODULE(module)
    {
        if (thread->tally && find_changed(thread->tally, module, 0) < module->procedure_count)
            return true;
    }
    return false;
}

static void take_batch(nxp_thread *thread, const nxp_module *module, size_t index, size_t count)
{
    const volatile uint64_t *counters = thread->tally->counters + module->first_counter + index;
    uint64_t *taken = thread->tally->taken + module->first_counter + index;
    uint64_t *reading = nxp_drain_state->tally_reader.reading;
    nxp_batch batch;

    if (!nxp_batch_begin(&batch, thread, thread->read_base))
        return;
    for (size_t i = 0; i < count; i++) {
        reading[i] = counters[i];
        if (reading[i] != taken[i])
            nxp_batch_emit(&batch, NXP_EVENT_COUNT, module->procedures[index + i].id,
                           reading[i] - taken[i]);
        batch.program_events += reading[i] - taken[i];
    }
    nxp_journal_copy(taken, reading, count * sizeof *taken);
    nxp_batch_commit(&batch);
}

void nxp_tally_take(nxp_thread *thread)
{
    NXP_FOR_EACH_MODULE(module)
    {
        size_t index = 0;

        while ((index = find_changed(thread->tally, module, index)) < module->procedure_count) {
            size_t count = nxp_min(module->procedure_count - index, NXP_BATCH_LENGTH);

            take_batch(thread, module, index, count);
            index += count;
        }
    }
}
