#include "drain/inherit.h"

#include "drain/run.h"
#include "drain/state.h"
#include "modules/sites.h"
#include "modules/state.h"
#include "trace/state.h"

_Static_assert((size_t)NXP_PAST_EVENTS <= NXP_RUN_LENGTH, "one run must hold a whole past");

/* Each event of a past is the last at its place on the stack: an entry, a site within a frame, or
 * the end of one. A frame that moves rsp can have several. */
static void take(nxp_run *run, const nxp_raw *raw)
{
    const nxp_call *none = nxp_drain_state->stacks.pushed;
    const nxp_site *site =
        nxp_sites_find(nxp_modules_state->sites.slots, nxp_modules_state->sites.mask, raw->key);
    const nxp_procedure *procedure = site->procedure;

    if (!procedure || site->type == NXP_ENTRY_PROCEDURE)
        return;
    if (site->type != NXP_ENTRY_ENTER && procedure->dynamic_stack && run->top > none &&
        run->top->procedure == procedure->id) {
        run->top -= site->type == NXP_ENTRY_EXIT;
        return;
    }
    /* A frame within this one's own extent was left without an exit. */
    while (run->top > none && (int32_t)(run->top->frame - raw->frame - procedure->frame_size) <= 0)
        run->top--;
    if (site->type != NXP_ENTRY_EXIT)
        *++run->top = (nxp_call){raw->frame, procedure->id, raw->time};
}

void nxp_inherit_past(nxp_thread *thread)
{
    const nxp_past *past = thread->past;
    nxp_run run;

    thread->past = NULL;
    /* With frames missing from the middle, callers would be wrong. */
    if (past->count == 0 || past->cut_depth || !nxp_run_begin(&run, thread, past->base) ||
        run.kept > 0)
        return;
    for (const nxp_raw *raw = past->events; raw < past->events + past->count; raw++) {
        if (raw->time >= nxp_trace_state->capture.open_time)
            take(&run, raw);
    }
    for (const nxp_call *frame = nxp_drain_state->stacks.pushed + 1; frame <= run.top; frame++)
        nxp_run_emit(&run, NXP_EVENT_INHERIT, frame->procedure, 0);
    nxp_run_commit(&run);
}
