#include "drain/run.h"

#include "base/lock.h"
#include "base/state.h"
#include "drain/indirect.h"
#include "drain/spike.h"
#include "drain/stacks.h"
#include "drain/state.h"
#include "observe/state.h"
#include "trace/output.h"
#include "trace/state.h"

bool nxp_run_begin(nxp_run *run, nxp_thread *thread, uint64_t base)
{
    nxp_stack *stack = nxp_stacks_get(base);

    if (!stack)
        return false;
    run->thread = thread;
    run->stack = stack;
    run->stack_id = stack->id;
    run->position = thread->consumed;
    run->time = thread->track.time;
    run->just_switched = thread->track.just_switched;
    run->out = nxp_output_block(thread, stack->id);
    run->count = run->program_events = 0;
    run->top = nxp_drain_state->stacks.pushed;
    run->kept = stack->depth;
    return true;
}

uint64_t nxp_run_depth(const nxp_run *run)
{
    return run->kept + (uint64_t)(run->top - nxp_drain_state->stacks.pushed);
}

void nxp_run_commit(nxp_run *run)
{
    nxp_thread *thread = run->thread;
    nxp_stack *stack = run->stack;

    if (!nxp_stack_reserve(stack, nxp_run_depth(run))) {
        thread->lost[NXP_GAP_NO_MEMORY] += nxp_run_depth(run);
        nxp_run_clear(run, NXP_EVENT_DROP_STACK);
    }
    uint64_t depth = nxp_run_depth(run);
    if (depth > run->kept)
        nxp_journal_copy(stack->frames + run->kept, nxp_drain_state->stacks.pushed + 1,
                         (depth - run->kept) * sizeof(nxp_call));
    nxp_journal_store(&stack->depth, depth);
    nxp_journal_store(&stack->id, run->stack_id);
    nxp_journal_store(&nxp_trace_state->output.block.stack_id, run->stack_id);
    nxp_output_extend_block(run->out, run->count, run->program_events);
    nxp_journal_store(&thread->track.time, run->time);
    nxp_journal_store(&thread->track.just_switched, run->just_switched);
    /* Pairs with the load in try_grant: the events have been read before their room is reused. */
    nxp_journal_store(&thread->consumed, run->position);
    nxp_journal_commit();
    nxp_observe_state->events += run->program_events;
    nxp_base_state->writer.progress++;
}

void nxp_run_emit(nxp_run *run, nxp_event_kind kind, uint32_t id, uint64_t value)
{
    run->out = nxp_event_encode(&nxp_trace_state->output.block.model, run->out,
                                (nxp_event){kind, id, value});
    run->count++;
}

uint64_t nxp_run_ticks_until(nxp_run *run, uint64_t time)
{
    if (time < run->time) {
        nxp_run_emit(run, NXP_EVENT_BACKWARD, 0, run->time - time);
        run->time = time;
    }
    return time - run->time;
}

void nxp_run_emit_at(nxp_run *run, nxp_event_kind kind, uint32_t id, uint64_t time)
{
    uint64_t ticks = nxp_run_ticks_until(run, time);

    if (kind == NXP_EVENT_STALL && nxp_drain_state->spike.limit_ticks)
        nxp_spike_note_stall(run->thread, run->time, time);
    nxp_run_emit(run, kind, id, ticks);
    run->time = time;
}

const nxp_call *nxp_run_frame(const nxp_run *run, uint64_t below)
{
    uint64_t depth = nxp_run_depth(run);

    if (below >= depth)
        return NULL;
    return below < depth - run->kept ? run->top - below : &run->stack->frames[depth - below - 1];
}

void nxp_run_push(nxp_run *run, nxp_call call, const nxp_procedure *procedure)
{
    uint32_t id = nxp_entry_id(nxp_run_frame(run, 0), &call, procedure);

    *++run->top = call;
    nxp_run_emit_at(run, NXP_EVENT_ENTER, id, call.time);
}

void nxp_run_pop(nxp_run *run, nxp_event_kind kind, uint64_t time)
{
    uint32_t name = 0;

    if (run->top > nxp_drain_state->stacks.pushed)
        run->top--;
    else
        name = run->stack->frames[--run->kept].procedure;
    nxp_run_emit_at(run, kind, name, time);
}

void nxp_run_clear(nxp_run *run, nxp_event_kind kind)
{
    nxp_run_emit(run, kind, (uint32_t)run->stack_id, 0);
    run->top = nxp_drain_state->stacks.pushed;
    run->kept = 0;
}

void nxp_run_renew(nxp_run *run, uint64_t time)
{
    nxp_run_clear(run, NXP_EVENT_END_STACK);
    run->stack_id = nxp_stacks_new_id();
    nxp_run_emit_at(run, NXP_EVENT_SWITCH, (uint32_t)run->stack_id, time);
}
