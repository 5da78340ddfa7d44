#include "drain/inherit.h"

#include "base/clock.h"
#include "drain/indirect.h"
#include "drain/run.h"
#include "drain/stacks.h"
#include "drain/state.h"
#include "drain/zones.h"
#include "hook/state.h"
#include "modules/sites.h"
#include "modules/state.h"
#include "trace/describe.h"
#include "trace/output.h"
#include "trace/state.h"

/* Pushes the function, unless it is NULL, and the zones from the outermost down to `scope`. */
static bool push(nxp_run *run, const nxp_raw *raw, const nxp_procedure *function,
                 const nxp_procedure *scope)
{
    size_t count = function != NULL;

    for (const nxp_procedure *zone = scope; zone && zone->is_zone; zone = zone->parent)
        count++;
    if (nxp_run_depth(run) + count > NXP_RUN_LENGTH)
        return false;
    nxp_call *call = run->top += count;
    for (; scope && scope->is_zone; scope = scope->parent)
        *call-- = nxp_zone_call(scope, raw);
    if (function)
        *call = (nxp_call){raw->frame, function->id, raw->time};
    return true;
}

/* Each event of a past is the last at its place on the stack: an entry, a site within a frame, or
 * the end of one. A frame that moves rsp can have several. Fails if the frames are too many. */
static bool take(nxp_run *run, const nxp_raw *raw)
{
    const nxp_call *none = nxp_drain_state->stacks.pushed;
    const nxp_site *site =
        nxp_sites_find(nxp_modules_state->sites.slots, nxp_modules_state->sites.mask, raw->key);
    const nxp_procedure *scope = site->procedure, *function = scope;
    nxp_call *own = run->top;

    if (!scope || site->type == NXP_ENTRY_PROCEDURE)
        return true;
    if (site->type == NXP_ENTRY_ZONE_EXIT || site->type == NXP_ENTRY_ZONE_UNWIND)
        scope = scope->parent;
    while (function && function->is_zone)
        function = function->parent;
    while (own > none && nxp_call_is_zone(own))
        own--;
    if (site->type != NXP_ENTRY_ENTER && function && function->dynamic_stack && own > none &&
        own->procedure == function->id) {
        run->top = own - (site->type == NXP_ENTRY_EXIT);
        return push(run, raw, NULL, scope);
    }
    /* A frame within this one's own extent was left without an exit. */
    uint32_t extent = raw->frame + (function ? function->frame_size : 0);
    while (run->top > none && (int32_t)(run->top->frame - extent) <= 0)
        run->top--;
    return site->type == NXP_ENTRY_EXIT || push(run, raw, function, scope);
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
        if (raw->time >= nxp_trace_state->capture.open_time && !take(&run, raw))
            return;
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

static void repeat_frame(nxp_run *run, const nxp_call *frame)
{
    const nxp_procedure *procedure = nxp_counting_procedure(frame->procedure);
    const nxp_call *below = procedure && frame > run->stack->frames ? frame - 1 : NULL;

    nxp_run_emit(run, NXP_EVENT_INHERIT, nxp_entry_id(below, frame, procedure), 0);
}

static void repeat_frames(const nxp_stack *stack, nxp_thread *thread)
{
    nxp_run run;

    for (uint64_t done = 0; done < stack->depth && nxp_run_begin(&run, thread, stack->base);) {
        while (done < stack->depth && run.count < NXP_RUN_LENGTH)
            repeat_frame(&run, &stack->frames[done++]);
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
        thread->track.left_stack = thread->track.told_of_stack = false;
    }
    for (const nxp_stack *stack = NULL; (stack = nxp_stacks_next(stack));) {
        if (stack->depth > 0)
            repeat_frames(stack, speaker_for(stack));
    }
    nxp_inherit_end_cut();
}
