/* What the replays of both formats do with a block and with a call. */
#ifndef REPLAY_CALL_H
#define REPLAY_CALL_H

#include "ingest/replay/replay.h"

#include <inttypes.h>

/* Starts gathering the block. Returns the part of a row that its calls share. */
static inline call_row call_begin_block(trace_replay *replay, const replay_thread *thread,
                                        uint64_t sequence, const byte_cursor *contents)
{
    packed_block *block = &replay->block;

    replay->block_number++;
    replay->first_call_number = replay->call_number;
    block->thread_id = thread->id;
    block->source_thread_id = thread->source_id;
    block->sequence = store_number(sequence);
    block->events = contents->data;
    block->event_bytes = contents->size;
    buffer_truncate(&block->notes, 0);
    buffer_truncate(&block->procedures, 0);
    return (call_row){.trace_id = replay->store->trace_id,
                      .source_thread_id = thread->source_id,
                      .block_sequence = block->sequence,
                      .thread_id = thread->id};
}

static inline void call_end_block(trace_replay *replay)
{
    packed_block *block = &replay->block;

    block->calls = replay->call_number - replay->first_call_number;
    if (replay->sink->add_block && (block->calls || !(block->flags & BLOCK_OVERLAPS)))
        replay->sink->add_block(replay->sink, block);
}

/* Lists the procedure among those of the block's calls, if the block is to be kept. */
static inline void call_list_procedure(trace_replay *replay, ledger_procedure *procedure)
{
    if (replay->sink->add_block &&
        __builtin_expect(procedure->block_number != replay->block_number, 0)) {
        procedure->block_number = replay->block_number;
        buffer_append_varint(&replay->block.procedures, procedure->source_id);
    }
}

/* Gives the row its place. The caller counts it in call_number. */
static inline void call_add_row(trace_replay *replay, call_row *row)
{
    row->call_index = (int64_t)(replay->call_number - replay->first_call_number);
    if (replay->sink->add_call)
        replay->sink->add_call(replay->sink, row);
}

static inline void call_add_unmatched(trace_replay *replay, call_row *row, issue_place place)
{
    call_list_procedure(replay, ledger_find_procedure(&replay->ledger, (uint32_t)row->procedure));
    issues_add(replay->issues, ISSUE_UNMATCHED, place,
               "procedure %" PRId64 " returned, and its entry was not seen", row->procedure);
    call_add_row(replay, row);
    replay->call_number++;
}

#endif
