/* Turns one track's calls into entries and exits that always nest and never go back in time. */
#ifndef EXPORT_NESTING_H
#define EXPORT_NESTING_H

#include "analysis/calls/calls.h"
#include "output/export/timeline.h"

typedef struct {
    timeline_call call;
    bool is_indirect;
    const run_trace *trace;
    int64_t fiber;
    int64_t start_time; /* in ticks, to tell which calls start together */
    int64_t start_ns, end_ns;
    int64_t depth, stack_id, parent_stack_id;
    size_t first_inside; /* set by the nesting */
} nested_call;

/* Starts as {.sink, .untimed, .from_ns, .to_ns}. Times outside that range are moved to its ends. */
typedef struct {
    const timeline_sink *sink;
    timeline_call untimed; /* stands around each indirect call */
    int64_t from_ns, to_ns, now_ns;
    ARRAY_OF(nested_call) waiting, stack;
} call_nesting;

/* All but parent_stack_id. */
static inline nested_call nesting_call_of(const run_call *call)
{
    span_kind span = call->flags & CALL_OPEN        ? SPAN_OPEN
                     : call->flags & CALL_INHERITED ? SPAN_INHERITED
                                                    : SPAN_WHOLE;

    return (nested_call){.call = {.procedure = call->procedure,
                                  .span = span,
                                  .was_unwound = call->flags & CALL_UNWIND},
                         .is_indirect = call->flags & CALL_INDIRECT,
                         .trace = call->trace,
                         .fiber = call->fiber,
                         .start_time = call->row->start_time,
                         .start_ns = call->start_ns,
                         .end_ns = call->end_ns,
                         .depth = call->depth,
                         .stack_id = call->stack_id};
}

/* Calls come in order of their start, and those that start together in order of completion. */
void nesting_add(call_nesting *nesting, const nested_call *call);
/* Leaves every call, and is then ready for another track. */
void nesting_end_track(call_nesting *nesting);
void nesting_free(call_nesting *nesting);

#endif
