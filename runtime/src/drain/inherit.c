#include "drain/inherit.h"

#include "base/clock.h"
#include "drain/indirect.h"
#include "drain/run.h"
#include "drain/stacks.h"
#include "drain/state.h"
#include "hook/state.h"
#include "trace/describe.h"
#include "trace/output.h"
#include "trace/state.h"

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
