/* Adds up stretches of threads' time, by thread, procedure and state. */
#ifndef WAITS_TALLY_H
#define WAITS_TALLY_H

#include "analysis/waits/path.h"

typedef struct {
    const schedule_thread *thread;
    const profile_procedure *procedure; /* NULL where none is known */
    int64_t ns[STATE_COUNT], total_ns;
    int64_t procedure_ns; /* its procedure's on all threads */
} tally_row;

/* The procedure with most time first, and its rows together. They add up to the legs exactly. */
typedef ARRAY_OF(tally_row) time_tally;

/* The legs come latest first, and do not overlap. On a thread without samples, its timed calls
 * name the procedures. */
void tally_legs(const run_schedule *schedule, const path_leg *legs, size_t count,
                time_tally *tally);

#endif
