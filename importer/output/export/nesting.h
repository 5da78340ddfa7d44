/* Turns one track's calls into entries and exits that always nest and never go back in time. */
#ifndef EXPORT_NESTING_H
#define EXPORT_NESTING_H

#include "output/export/timeline.h"

typedef struct {
    timeline_call call;
    int64_t start_time; /* in ticks, to tell which calls start together */
    int64_t start_ns, end_ns;
    int64_t depth, stack_id, parent_stack_id;
    size_t first_inside; /* set by the nesting */
} nested_call;

/* Starts as {.sink, .from_ns, .to_ns}. Times outside that range are moved to its ends. */
typedef struct {
    const timeline_sink *sink;
    int64_t from_ns, to_ns, now_ns;
    ARRAY_OF(nested_call) waiting, stack;
} call_nesting;

/* Calls come in order of their start, and those that start together in order of completion. */
void nesting_add(call_nesting *nesting, const nested_call *call);
/* Leaves every call, and is then ready for another track. */
void nesting_end_track(call_nesting *nesting);
void nesting_free(call_nesting *nesting);

#endif
