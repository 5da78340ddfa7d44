/* A call's number: its place among all the run's calls of its procedure in order of start, from 1.
 *
 * It is the same whatever window and threads are chosen. A frame's is v_nxp_frames.frame_number. */
#ifndef ANALYSIS_CALL_NUMBERS_H
#define ANALYSIS_CALL_NUMBERS_H

#include "analysis/calls/calls.h"
#include "analysis/run.h"

typedef struct {
    const profile_procedure *procedure;
    int64_t start_ns;
    int64_t trace_id, arrival; /* which break ties, in the cursor's order */
    int64_t number;            /* 0 until it is found */
} call_place;

typedef ARRAY_OF(call_place *) call_places;

static inline call_place call_place_of(const run_call *call)
{
    return (call_place){call->procedure, call->start_ns, call->trace->id,
                        call->flags & CALL_OPEN ? INT64_MAX - call->row->call_index : call->id, 0};
}

int call_place_order(const call_place *a, const call_place *b);

/* Numbers the places in one pass over the run, and sorts the list. */
void call_numbers_find(const loaded_run *run, call_places *places);

/* The steps of that, for a caller who passes over all of the procedures' calls anyway. */
void call_numbers_begin(call_places *places);
void call_numbers_count(call_places *places, const call_place *call);
void call_numbers_end(call_places *places);

#endif
