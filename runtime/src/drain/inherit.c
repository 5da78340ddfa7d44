#include "drain/inherit.h"

#include "base/clock.h"
#include "drain/run.h"
#include "drain/stacks.h"
#include "drain/state.h"
#include "hook/state.h"
#include "modules/sites.h"
#include "modules/state.h"
#include "trace/describe.h"
#include "trace/output.h"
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

/* The thread on whose behalf a stack's frames are written: its owner, or for a fiber any other. */
static nxp_thread *speaker_for(const nxp_stack *stack)
{
    nxp_thread *any = NULL;

    NXP_FOR_EACH_THREAD(thread)
    {
        if (thread->track.id && (!stack->owner || thread->track.id == stack->owner))
            return thread;
        any = thread->track.id ? thread : any;
    }
    return any;
}

static void repeat_frames(const nxp_stack *stack, nxp_thread *thread)
{
    nxp_run run;

    for (uint64_t done = 0; done < stack->depth && nxp_run_begin(&run, thread, stack->base);) {
        while (done < stack->depth && run.count < NXP_RUN_LENGTH)
            nxp_run_emit(&run, NXP_EVENT_INHERIT, stack->frames[done++].procedure, 0);
        nxp_run_commit(&run);
    }
}

void nxp_inherit_end_cut(void)
{
    nxp_shelf *shelf = &nxp_trace_state->shelf;

    if (!shelf->cut_time)
        return;
    nxp_output_flush();
    shelf->cut_time = 0;
    shelf->last_cut_offset = shelf->offset;
}

void nxp_inherit_cut(void)
{
    nxp_shelf *shelf = &nxp_trace_state->shelf;
    bool any_thread = false;

    NXP_FOR_EACH_THREAD(thread)
    any_thread |= thread->track.id != 0;
    /* Without a thread there are no events to drop, and none to speak for a suspended fiber. */
    if (!any_thread || !nxp_output_flush())
        return;
    shelf->cut_time = shelf->last_cut_time = nxp_clock_now();
    NXP_FOR_EACH_THREAD(thread)
    {
        if (thread->track.id)
            nxp_describe_thread_again(thread);
    }
    for (const nxp_stack *stack = NULL; (stack = nxp_stacks_next(stack));) {
        if (stack->depth > 0)
            repeat_frames(stack, speaker_for(stack));
    }
    nxp_inherit_end_cut();
}
