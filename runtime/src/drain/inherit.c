#include "drain/inherit.h"

#include "base/clock.h"
#include "drain/batch.h"
#include "drain/indirect.h"
#include "drain/stacks.h"
#include "drain/state.h"
#include "hook/state.h"
#include "trace/describe.h"
#include "trace/output.h"
#include "trace/state.h"

/* The thread on whose behalf a stack's frames are written: its owner, or for a fiber any other. */
static nxp_thread *thread_for(const nxp_stack *stack)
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

static void repeat_frame(nxp_batch *batch, const nxp_call *frame)
{
    const nxp_procedure *procedure = nxp_counting_procedure(frame->procedure);
    const nxp_call *below = procedure && frame > batch->stack->frames ? frame - 1 : NULL;

    nxp_batch_emit(batch, NXP_EVENT_INHERIT, nxp_entry_id(below, frame, procedure), 0);
}

static void repeat_frames(const nxp_stack *stack, nxp_thread *thread)
{
    nxp_batch batch;

    for (uint64_t done = 0; done < stack->depth && nxp_batch_begin(&batch, thread, stack->base);) {
        while (done < stack->depth && batch.count < NXP_BATCH_LENGTH)
            repeat_frame(&batch, &stack->frames[done++]);
        nxp_batch_commit(&batch);
    }
}

void nxp_inherit_end_cut(void)
{
    nxp_history *history = &nxp_trace_state->history;

    if (!history->cut_time)
        return;
    nxp_output_flush();
    history->cut_time = 0;
    history->last_cut_offset = history->offset;
}

void nxp_inherit_cut(void)
{
    nxp_history *history = &nxp_trace_state->history;
    bool any_thread = false;

    NXP_FOR_EACH_THREAD(thread)
    any_thread |= thread->track.id != 0;
    /* Without a thread there are no events to drop, and none whose block could hold a suspended
     * fiber's frames. */
    if (!any_thread || !nxp_output_flush())
        return;
    history->cut_time = history->last_cut_time = nxp_clock_now();
    NXP_FOR_EACH_THREAD(thread)
    {
        if (thread->track.id)
            nxp_describe_thread_again(thread);
        thread->track.left_stack = thread->track.told_of_stack = false;
    }
    for (const nxp_stack *stack = NULL; (stack = nxp_stacks_next(stack));) {
        if (stack->depth > 0)
            repeat_frames(stack, thread_for(stack));
    }
    nxp_inherit_end_cut();
}
