#include "observe/diagnostics.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/state.h"
#include "base/text.h"
#include "hook/state.h"
#include "hook/thread.h"
#include "nxp_control.h"
#include "observe/state.h"
#include "trace/state.h"

static void count_rings(nxp_counters *counters)
{
    counters->blocks_made = counters->blocks_released = nxp_hook_state->threads.retired_blocks;
    NXP_FOR_EACH_THREAD(thread)
    {
        uint64_t consumed = thread->consumed;
        uint64_t made = nxp_blocks_begun(thread->position);

        counters->threads++;
        counters->blocks_made += made;
        counters->blocks_released += nxp_min(made, consumed / NXP_RING_MIN_SIZE);
        for (int reason = 0; reason < NXP_GAP_REASONS; reason++)
            counters->lost_events += thread->lost[reason];
    }
    counters->blocks_live = counters->blocks_made - counters->blocks_released;
}

void nxp_diagnostics_counters(nxp_counters *counters)
{
    uint64_t stall_ticks = nxp_hook_state->stall_ticks;

    nxp_zero(counters, sizeof *counters);
    counters->events = nxp_observe_state->events;
    counters->bytes = nxp_trace_state->totals.bytes;
    counters->stalls = nxp_hook_state->stalls;
    counters->stall_us = stall_ticks ? nxp_clock_ns_of_ticks(stall_ticks) / 1000 : 0;
    counters->lost_events = nxp_trace_state->totals.lost_events;
    counters->memory_bytes = nxp_base_state->memory.committed;
    counters->captures = nxp_trace_state->totals.captures;
    counters->counted_procedures = nxp_observe_state->counted_procedures;
    count_rings(counters);
}

void nxp_diagnostics_started(void)
{
    static const char *const modes[] = {"full", "auto", "flight", "count"};
    const nxp_cost *cost = &nxp_hook_state->cost;

    if (!nxp_base_state->settings.trace_level)
        return;
    nxp_say("clock source=%s frequency=%llu read_ps=%llu hook_ps=%llu count_hook_ps=%llu",
            nxp_base_state->clock.kind == NXP_CLOCK_TSC ? "tsc" : "qpc",
            nxp_base_state->clock.frequency, nxp_clock_ns_of_ticks(cost->clock_milliticks),
            nxp_clock_ns_of_ticks(cost->hook_milliticks),
            nxp_clock_ns_of_ticks(cost->count_milliticks));
    nxp_say("start pid=%lu mode=%s file=%ls", GetCurrentProcessId(),
            modes[nxp_base_state->settings.mode],
            nxp_keeps() ? L"" : nxp_file_shown_path(nxp_trace_state->output.path));
    nxp_diagnostics_counters(&nxp_observe_state->diagnostics.last);
    nxp_observe_state->diagnostics.last_time = nxp_clock_now();
}

#define FORMAT_OF(name) " " #name "=%llu"
#define VALUE_OF(name) , now.name

void nxp_diagnostics_summary(const char *occasion)
{
    nxp_diagnostics *diagnostics = &nxp_observe_state->diagnostics;
    nxp_counters now;

    if (!nxp_base_state->settings.trace_level)
        return;
    nxp_diagnostics_counters(&now);
    uint64_t time = nxp_clock_now();
    uint64_t ticks = time - nxp_min(time, diagnostics->last_time);
    uint64_t us = nxp_clock_ns_of_ticks(ticks) / 1000 + 1;
    uint64_t events = now.events - diagnostics->last.events;
    uint64_t bytes = now.bytes - diagnostics->last.bytes;
    uint64_t stalls = now.stalls - diagnostics->last.stalls;

    nxp_say("%s" NXP_COUNTERS(FORMAT_OF) " window_us=%llu events_per_s=%llu bytes_per_s=%llu"
                                         " bytes_per_1000_events=%llu us_per_stall=%llu",
            occasion NXP_COUNTERS(VALUE_OF), us, nxp_scale(events, 1000000, us),
            nxp_scale(bytes, 1000000, us), events ? bytes * 1000 / events : 0,
            stalls ? (now.stall_us - diagnostics->last.stall_us) / stalls : 0);
    nxp_copy(&diagnostics->last, &now, sizeof now);
    diagnostics->last_time = time;
}
