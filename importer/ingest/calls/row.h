/* How a call becomes a row of nxp_call. The replay and the reader of packed blocks share this. */
#ifndef CALLS_ROW_H
#define CALLS_ROW_H

#include "ingest/read/format2.h"
#include "ingest/store/calls.h"
#include "ingest/store/totals.h"

/* What was measured of a call as it ends. */
typedef struct {
    uint64_t start_time, end_time; /* on the trace's clock */
    uint64_t ticks, self_ticks;    /* on its fiber's */
    bool inherited;
} call_span;

/* Leaves a row with no caller, no duration and no stack. */
static inline void row_clear(call_row *row, uint32_t procedure, unsigned flags)
{
    row->flags = flags;
    row->procedure = procedure;
    row->caller = 0;
    row->inclusive_ticks = row->self_ticks = row->excluded_ticks = STORE_NULL;
    row->stack_id = row->depth = row->fiber = row->start_time = STORE_NULL;
}

static inline unsigned row_unmatched_flags(nxp_event_kind kind)
{
    return CALL_UNMATCHED | (kind == NXP_EVENT_EXIT || kind == NXP_EVENT_ORPHAN ? 0 : CALL_UNWIND);
}

/* Sets the flags and the times. `kind` is the event that ended the call. */
static inline void row_set_span(call_row *row, nxp_event_kind kind, const call_span *span)
{
    uint64_t elapsed = span->end_time > span->start_time ? span->end_time - span->start_time : 0;

    row->flags = kind == NXP_EVENT_EXIT ? 0 : CALL_UNWIND;
    row->start_time = store_number(span->start_time);
    row->inclusive_ticks = store_number(span->ticks);
    row->self_ticks = store_number(span->self_ticks);
    row->excluded_ticks = elapsed > span->ticks ? store_number(elapsed - span->ticks) : 0;
    if (span->inherited) {
        row->flags |= CALL_INHERITED;
        row->inclusive_ticks = STORE_NULL;
        row->excluded_ticks = store_number(elapsed);
    }
    if (kind == NXP_EVENT_ABANDON)
        row->inclusive_ticks = row->excluded_ticks = STORE_NULL;
}

/* After row_set_span. Both are entries, as in stack_key. */
static inline void row_set_ends(call_row *row, uint32_t caller, uint32_t callee)
{
    row->procedure = entry_procedure(callee);
    row->caller = entry_procedure(caller);
    row->flags |= callee & NXP_ID_INDIRECT ? CALL_INDIRECT : 0;
}

static inline void row_set_format2(call_row *row, const format2_call *call)
{
    row_clear(row, call->procedure, call->flags);
    row->caller = call->caller;
    if (!(call->flags & CALL_UNMATCHED) && call->inclusive_ticks <= INT64_MAX &&
        call->self_ticks <= INT64_MAX) {
        row->inclusive_ticks = (int64_t)call->inclusive_ticks;
        row->self_ticks = (int64_t)call->self_ticks;
    }
}

#endif
