/* What the replays of both formats do with a call. */
#ifndef REPLAY_CALL_H
#define REPLAY_CALL_H

#include "ingest/replay/replay.h"

#include <inttypes.h>

/* A row with no caller, no duration and no stack. */
static inline call_row call_start_row(const trace_replay *replay, const replay_thread *thread,
                                      int64_t sequence, uint64_t index, uint32_t procedure,
                                      unsigned flags)
{
    return (call_row){
        .trace_id = replay->store->trace_id,
        .source_thread_id = thread->source_id,
        .block_sequence = sequence,
        .call_index = (int64_t)index,
        .flags = flags,
        .procedure = procedure,
        .inclusive_ticks = STORE_NULL,
        .self_ticks = STORE_NULL,
        .thread_id = thread->id,
        .stack_id = STORE_NULL,
        .depth = STORE_NULL,
        .fiber = STORE_NULL,
        .start_time = STORE_NULL,
        .excluded_ticks = STORE_NULL,
    };
}

static inline void call_add_unmatched(trace_replay *replay, const call_row *row, issue_place place)
{
    ledger_find_procedure(&replay->ledger, (uint32_t)row->procedure);
    issues_add(replay->issues, ISSUE_UNMATCHED, place,
               "procedure %" PRId64 " returned, and its entry was not seen", row->procedure);
    if (replay->keep_calls)
        store_call(replay->store, row);
    replay->call_number++;
}

#endif
