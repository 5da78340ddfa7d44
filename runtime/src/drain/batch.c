#include "drain/batch.h"

#include "base/lock.h"
#include "base/state.h"
#include "drain/indirect.h"
#include "drain/spike.h"
#include "drain/stacks.h"
#include "drain/state.h"
#include "observe/state.h"
#include "trace/output.h"
#include "trace/state.h"

bool nxp_batch_begin(nxp_batch *batch, nxp_thread *thread, uint64_t base)
{
    nxp_stack *stack = nxp_stacks_get(base);

    if (!stack)
        return false;
    batch->thread = thread;
    batch->stack = stack;
    batch->stack_id = stack->id;
    batch->position = thread->consumed;
    batch->time = thread->track.time;
    batch->just_switched = thread->track.just_switched;
    batch->out = nxp_output_block(thread, stack->id);
    batch->count = batch->program_events = 0;
    batch->top = nxp_drain_state->stacks.pushed;
    batch->kept = stack->depth;
    return true;
}

uint64_t nxp_batch_depth(const nxp_batch *batch)
{
    return batch->kept + (uint64_t)(batch->top - nxp_drain_state->stacks.pushed);
}

void nxp_batch_commit(nxp_batch *batch)
{
    nxp_thread *thread = batch->thread;
    nxp_stack *stack = batch->stack;

    if (!nxp_stack_reserve(stack, nxp_batch_depth(batch))) {
        thread->lost[NXP_GAP_NO_MEMORY] += nxp_batch_depth(batch);
        nxp_batch_clear(batch, NXP_EVENT_DROP_STACK);
    }
    uint64_t depth = nxp_batch_depth(batch);
    if (depth > batch->kept)
        nxp_journal_copy(stack->frames + batch->kept, nxp_drain_state->stacks.pushed + 1,
                         (depth - batch->kept) * sizeof(nxp_call));
    nxp_journal_store(&stack->depth, depth);
    nxp_journal_store(&stack->id, batch->stack_id);
    nxp_journal_store(&nxp_trace_state->output.block.stack_id, batch->stack_id);
    nxp_output_extend_block(batch->out, batch->count, batch->program_events);
    nxp_journal_store(&thread->track.time, batch->time);
    nxp_journal_store(&thread->track.just_switched, batch->just_switched);
    /* Pairs with the load in try_grant: the events have been read before their room is reused. */
    nxp_journal_store(&thread->consumed, batch->position);
    nxp_journal_commit();
    nxp_observe_state->events += batch->program_events;
    nxp_base_state->writer.progress++;
}

void nxp_batch_emit(nxp_batch *batch, nxp_event_kind kind, uint32_t id, uint64_t value)
{
    batch->out = nxp_event_encode(&nxp_trace_state->output.block.model, batch->out,
                                  (nxp_event){kind, id, value});
    batch->count++;
}

uint64_t nxp_batch_ticks_until(nxp_batch *batch, uint64_t time)
{
    if (time < batch->time) {
        nxp_batch_emit(batch, NXP_EVENT_BACKWARD, 0, batch->time - time);
        batch->time = time;
    }
    return time - batch->time;
}

void nxp_batch_emit_at(nxp_batch *batch, nxp_event_kind kind, uint32_t id, uint64_t time)
{
    uint64_t ticks = nxp_batch_ticks_until(batch, time);

    if (kind == NXP_EVENT_STALL && nxp_drain_state->spike.limit_ticks)
        nxp_spike_note_stall(batch->thread, batch->time, time);
    nxp_batch_emit(batch, kind, id, ticks);
    batch->time = time;
}

const nxp_call *nxp_batch_frame(const nxp_batch *batch, uint64_t below)
{
    uint64_t depth = nxp_batch_depth(batch);

    if (below >= depth)
        return NULL;
    return below < depth - batch->kept ? batch->top - below
                                       : &batch->stack->frames[depth - below - 1];
}

void nxp_batch_push(nxp_batch *batch, nxp_call call, const nxp_procedure *procedure)
{
    uint32_t id = nxp_entry_id(nxp_batch_frame(batch, 0), &call, procedure);

    *++batch->top = call; /* NOLINT(clang-analyzer-core.NullDereference): a batch has a top */
    nxp_batch_emit_at(batch, NXP_EVENT_ENTER, id, call.time);
}

void nxp_batch_pop(nxp_batch *batch, nxp_event_kind kind, uint64_t time)
{
    uint32_t name = 0;

    if (batch->top > nxp_drain_state->stacks.pushed)
        batch->top--;
    else
        name = batch->stack->frames[--batch->kept].procedure;
    nxp_batch_emit_at(batch, kind, name, time);
}

void nxp_batch_clear(nxp_batch *batch, nxp_event_kind kind)
{
    nxp_batch_emit(batch, kind, (uint32_t)batch->stack_id, 0);
    batch->top = nxp_drain_state->stacks.pushed;
    batch->kept = 0;
}

void nxp_batch_renew(nxp_batch *batch, uint64_t time)
{
    nxp_batch_clear(batch, NXP_EVENT_END_STACK);
    batch->stack_id = nxp_stacks_new_id();
    nxp_batch_emit_at(batch, NXP_EVENT_SWITCH, (uint32_t)batch->stack_id, time);
}
