#include "control/snapshot.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/state.h"
#include "base/text.h"
#include "control/state.h"
#include "drain/drain.h"
#include "drain/inherit.h"
#include "drain/state.h"
#include "observe/etw.h"
#include "trace/describe.h"
#include "trace/history.h"
#include "trace/history_file.h"
#include "trace/output.h"
#include "trace/state.h"

enum { MOST_SPIKES = 100, LEAST_SPIKE_GAP_MS = 1000 };

static bool write_history(nxp_end_reason reason, void (*describe_cause)(void))
{
    nxp_snapshots *snapshots = &nxp_control_state->snapshots;

    if (nxp_trace_state->output.file) {
        nxp_drain_all();
        if (describe_cause)
            describe_cause();
        nxp_describe_latest();
        nxp_output_flush();
    }
    if (!nxp_trace_state->history.first)
        return false;
    if (nxp_trace_state->history.cut_short && !snapshots->told_of_short_history) {
        nxp_say(
            "warning: NEXUS_PROFILE_KEEP_MEMORY holds only the last %llu ms, which is less than "
            "NEXUS_PROFILE_KEEP asks for",
            nxp_clock_ns_of_ticks(nxp_clock_now() - nxp_history_start()) / 1000000);
        snapshots->told_of_short_history = true;
    }
    return nxp_history_write(reason);
}

bool nxp_snapshot_take(nxp_end_reason reason, void (*describe_cause)(void))
{
    nxp_snapshots *snapshots = &nxp_control_state->snapshots;

    if (!nxp_keeps() || !nxp_trace_state->capture.start_utc)
        return false;
    snapshots->owed = reason == NXP_END_SNAPSHOT;
    bool written = write_history(reason, describe_cause);
    nxp_file_keep();
    nxp_base_state->beacon->snapshots += written;
    snapshots->owed = false;
    if (written)
        nxp_etw_snapshot();
    return written;
}

static bool spike_waits(void)
{
    return nxp_drain_state->spike.ticks && nxp_control_state->snapshots.spike_count < MOST_SPIKES;
}

/* The snapshot holds every pending slow call, and the message names the slowest. */
static void serve_spike(void)
{
    const nxp_settings *settings = &nxp_base_state->settings;
    nxp_snapshots *snapshots = &nxp_control_state->snapshots;
    nxp_spike *spike = &nxp_drain_state->spike;
    uint64_t gap_ms = settings->keep_us / 1000 / 2;

    if (!spike_waits())
        return;
    if (nxp_snapshot_take(NXP_END_SNAPSHOT, NULL))
        nxp_say("a call of %s took %llu us, so %ls was written%s%s", settings->spike_name,
                nxp_clock_ns_of_ticks(spike->ticks) / 1000,
                nxp_file_shown_path(nxp_trace_state->output.path),
                spike->start < nxp_history_start() ? "; the call began before what was kept" : "",
                snapshots->spike_count == MOST_SPIKES - 1 ? "; no more will be" : "");
    snapshots->spike_count++;
    spike->ticks = 0;
    snapshots->next_spike_ms =
        GetTickCount64() + (gap_ms > LEAST_SPIKE_GAP_MS ? gap_ms : LEAST_SPIKE_GAP_MS);
}

void nxp_snapshot_tend(void)
{
    if (GetTickCount64() >= nxp_control_state->snapshots.next_spike_ms)
        serve_spike();
    if (!nxp_history_wants_cut())
        return;
    nxp_inherit_cut();
    nxp_history_trim();
}

/* A pending spike is about to write a snapshot, so then none is written here. */
void nxp_snapshot_redo(void)
{
    if (nxp_control_state->snapshots.owed && !spike_waits())
        nxp_snapshot_take(NXP_END_SNAPSHOT, NULL);
}

void nxp_snapshot_at_end(void)
{
    const nxp_settings *settings = &nxp_base_state->settings;

    serve_spike();
    if (settings->spike_us && !nxp_drain_state->spike.name_found)
        nxp_say("warning: no instrumented procedure is called %s, so NEXUS_PROFILE_SPIKE watched "
                "nothing; it may have been inlined",
                settings->spike_name);
}
