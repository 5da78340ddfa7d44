/* Replays a run's calls in order of time, one track after another, on one axis for all its traces.
 *
 * A track is one stack: a thread's, or a fiber's. Memory does not grow with the number of calls. */
#ifndef EXPORT_TIMELINE_H
#define EXPORT_TIMELINE_H

#include "analysis/run.h"
#include "output/text/units.h"

/* Counted from the run's earliest time. Calls that cross an end of the range are cut there. */
typedef struct {
    double from_seconds, to_seconds, min_seconds;
} timeline_window;

typedef struct {
    int64_t process_id;
    int64_t thread_id; /* Windows's; 0 for a fiber that is no thread's own */
    const char *process_name, *name;
} timeline_track;

typedef struct {
    const profile_procedure *procedure;
    bool is_open, was_unwound;
} timeline_call;

/* What follows the name of an open call. */
#define OPEN_REMARK " (open)"

/* Every pointer that a function here receives lasts only for that call. */
typedef struct {
    void *context;
    void (*begin_track)(void *context, const timeline_track *track);
    void (*enter)(void *context, const timeline_call *call, int64_t time_ns);
    void (*leave)(void *context, const timeline_call *call, int64_t time_ns);
    void (*end_track)(void *context); /* may be NULL */
} timeline_sink;

/* Fails if the run has no start times at all. */
bool timeline_check(const loaded_run *run, error_info *error);
bool timeline_replay(loaded_run *run, const timeline_window *window, const timeline_sink *sink,
                     error_info *error);

#endif
