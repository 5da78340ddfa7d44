#include "drain/spike.h"

#include "base/clock.h"
#include "base/state.h"
#include "drain/state.h"

static const char *after_prefix(const char *text, const char *prefix)
{
    for (; *prefix; text++, prefix++) {
        if (*text != *prefix)
            return NULL;
    }
    return text;
}

/* The scopes before the wanted name can be left out, and so can the arguments after it. */
static bool is_named(const char *name, const char *wanted)
{
    int depth = 0;

    for (const char *at = name; *at; at++) {
        const char *rest = depth == 0 && (at == name || at[-1] == ':' || at[-1] == ' ')
                               ? after_prefix(at, wanted)
                               : NULL;

        if (rest && (!*rest || *rest == '(' || *rest == '<'))
            return true;
        depth += (*at == '(' || *at == '<') - (depth > 0 && (*at == ')' || *at == '>'));
    }
    return false;
}

void nxp_spike_watch(nxp_module *module)
{
    const nxp_settings *settings = &nxp_base_state->settings;
    nxp_spike *spike = &nxp_drain_state->spike;

    if (!settings->spike_us)
        return;
    spike->limit_ticks = nxp_clock_ticks_of_ns(settings->spike_us * 1000);
    for (size_t i = 0; i < module->procedure_count; i++) {
        nxp_procedure *procedure = &module->procedures[i];
        const char *name = (const char *)(procedure->entry + 1);
        const char *rest = after_prefix(name + nxp_length(name) + 1, settings->spike_name);

        procedure->watched = is_named(name, settings->spike_name) || (rest && !*rest);
        spike->name_found |= procedure->watched;
    }
}

/* Short stalls that lie close together share an entry, so the log reaches back over several limits.
 */
void nxp_spike_note_stall(nxp_thread *thread, uint64_t start, uint64_t end)
{
    nxp_stall_log *log = &thread->stalls;
    uint64_t last_start = log->entries[(log->count - 1) % NXP_STALL_LOG_LENGTH].start;

    if (end - last_start >= nxp_drain_state->spike.limit_ticks / 8) {
        log->entries[log->count % NXP_STALL_LOG_LENGTH].start = start;
        log->entries[log->count++ % NXP_STALL_LOG_LENGTH].ticks = 0;
    }
    log->entries[(log->count - 1) % NXP_STALL_LOG_LENGTH].ticks += end - start;
}

void nxp_spike_note_call(const nxp_thread *thread, uint64_t start, uint64_t end)
{
    nxp_spike *spike = &nxp_drain_state->spike;
    uint64_t ticks = end - nxp_min(start, end);

    for (size_t i = 0; ticks > spike->limit_ticks && i < NXP_STALL_LOG_LENGTH; i++) {
        if (thread->stalls.entries[i].start >= start)
            ticks -= nxp_min(ticks, thread->stalls.entries[i].ticks);
    }
    if (ticks > spike->limit_ticks && ticks > spike->ticks) {
        spike->start = start;
        spike->ticks = ticks;
    }
}
