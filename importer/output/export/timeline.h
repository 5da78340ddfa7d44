/* Replays a run's calls in order of time, one track after another, on one axis for all its traces.
 *
 * A track is one stack, a thread's or a fiber's, or else one thread's frames or marks. Memory does
 * not grow with the number of calls. */
#ifndef EXPORT_TIMELINE_H
#define EXPORT_TIMELINE_H

#include "analysis/run.h"
#include "output/text/json.h"
#include "output/text/units.h"

/* Counted from the run's earliest time. Calls that cross an end of the range are cut there. */
typedef struct {
    double from_seconds, to_seconds, min_seconds;
    bool may_merge; /* short calls, if there are too many for a viewer */
} timeline_options;

typedef struct {
    int64_t process_id;
    int64_t thread_id; /* Windows's; 0 unless the track is a thread's own stack */
    const char *process_name, *name;
} timeline_track;

/* Whether a call's start and end are its own, or just as far as it is known to have lasted. */
typedef enum { SPAN_WHOLE, SPAN_OPEN, SPAN_INHERITED, SPAN_KINDS } span_kind;

typedef struct {
    const profile_procedure *procedure; /* NULL for a loop frame, a mark or merged calls */
    const char *text;                   /* theirs */
    int64_t merged_calls;
    span_kind span;
    bool was_unwound, is_mark; /* a mark is left as soon as it is entered */
} timeline_call;

/* What follows the name of a call. */
static inline const char *span_remark(span_kind span)
{
    return span == SPAN_OPEN ? " (open)" : span == SPAN_INHERITED ? " (began earlier)" : "";
}

/* Numbers the names of calls, from 0 to SPAN_KINDS times the number of procedures. */
static inline size_t timeline_name_index(const run_profile *profile, const timeline_call *call)
{
    return SPAN_KINDS * profile_index(profile, call->procedure) + call->span;
}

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
void timeline_replay(loaded_run *run, const timeline_options *timeline, const timeline_sink *sink);
/* The part of that which gives the frames and the marks. */
void timeline_replay_marks(const run_input *input, const timeline_options *timeline,
                           const timeline_sink *sink);
/* "render (4120)" */
const char *timeline_thread_name(int64_t system_thread_id, const char *name);

/* Adds to a Chrome trace's open array a track of waits for each thread, and a flow from each waker.
 * The tracks get the ids from `first_track_id` on. */
void chrome_write_waits(loaded_run *run, const timeline_options *timeline, int64_t first_track_id,
                        json_writer *json);

#endif
