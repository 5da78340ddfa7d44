/* Replays one format 2 block, whose calls are complete already. They have no stacks and no starts,
 * so recursion cannot be seen and their totals are plain sums. */
#include "ingest/replay/call.h"

static void add_call(trace_replay *replay, const format2_call *call, call_row *row,
                     issue_place place)
{
    stack_node *node = ledger_stackless(&replay->ledger, call->caller, call->procedure);
    call_totals *totals = ledger_totals(&replay->ledger, node, row->thread_id);

    totals->unwind_returns += (call->flags & CALL_UNWIND) != 0;
    if (row->inclusive_ticks == STORE_NULL) {
        totals->untimed_returns++;
        issues_add(replay->issues, ISSUE_INVALID_DURATION, place,
                   "a call of procedure %" PRIu32 " has a negative duration", call->procedure);
    } else {
        totals->self_ticks += call->self_ticks;
        totals->once_ticks += call->inclusive_ticks;
        totals->edge_once_ticks += call->inclusive_ticks;
        if (ledger_add_duration(&replay->ledger, node, totals, call->inclusive_ticks))
            ledger_add_slow(&replay->ledger, node, row, replay->call_number);
    }
    call_list_procedure(replay, node->procedure);
    call_add_row(replay, row);
    replay->call_number++;
}

uint32_t replay_format2_calls(trace_replay *replay, const trace_record *record)
{
    const format2_block *block = &record->calls;
    replay_thread *thread = replay_begin_block(replay, block->thread, block->sequence);
    issue_place place = {block->thread, store_number(block->sequence), 0};
    byte_cursor in = record->rest;
    call_row row = call_begin_block(replay, thread, block->sequence, &in);
    format2_call call;

    if (block->count > 0) {
        replay_note_time(thread, block->first_time);
        replay_note_time(thread, block->last_time);
    }
    for (; cursor_read(&in, &call, sizeof call); place.event_index++) {
        row_set_format2(&row, &call);
        if (call.flags & CALL_UNMATCHED)
            call_add_unmatched(replay, &row, place);
        else
            add_call(replay, &call, &row, place);
    }
    replay->block.flags = BLOCK_FORMAT2;
    call_end_block(replay);
    return block->count;
}
