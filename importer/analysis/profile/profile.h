/* A run's procedures and library functions with their totals: v_nxp_hotspots and
 * v_nxp_sampled_hotspots in one list, plus the procedures that completed no call.
 *
 * Figures cover the input's chosen threads. NaN means not measured. */
#ifndef ANALYSIS_PROFILE_H
#define ANALYSIS_PROFILE_H

#include "analysis/heap/heap.h"
#include "input/query.h"
#include "support/list.h"

#include <math.h>

/* The hooks measure traced time, which includes waits. Samples give the next two.
 *
 * Stacks can also be weighed by a figure of the heap. Its amounts then stand where seconds do. */
#define TIME_NAMES "traced|running|waiting"
#define WEIGHT_NAMES TIME_NAMES "|" HEAP_FIGURE_NAMES
typedef enum {
    TIME_TRACED,
    TIME_RUNNING,
    TIME_WAITING,
    TIME_HEAP, /* plus a heap_figure */
} time_kind;

#define TIME_OF_HEAP(figure) ((time_kind)(TIME_HEAP + (int)(figure)))

static inline bool time_is_heap(time_kind time)
{
    return time >= TIME_HEAP;
}

static inline heap_figure heap_figure_of(time_kind time)
{
    return (heap_figure)(time - TIME_HEAP);
}

/* With fewer running samples, no share in a run is known to within a fifth of itself. */
enum { ENOUGH_SAMPLES = 100 };

/* No string is NULL. Code that is not instrumented has the stable id "". */
typedef struct profile_procedure {
    char *stable_id, *name, *linkage_name, *unit_name, *source_file, *module_name;
    char *remark; /* "", a library's module, or what tells it from its namesakes: " [lexer.c]" */
    char *label;  /* name and remark: unique in the run */
    int64_t source_line;
    bool is_own;  /* the program's code, which the library time beneath it is charged to */
    bool is_zone; /* an NXP_ZONE, which samples do not see */
    bool is_unknown_callers; /* stands for the outer frames of partial stacks */
    bool is_unplaced;        /* no code, but time that no sample places: `[not sampled]` */

    /* From the traces, for completed calls. */
    bool has_calls;     /* a trace defines it. Otherwise its number of calls is unknown, not 0. */
    bool is_counted;    /* some calls were only counted, so its traced times are lower bounds */
    bool holds_counted; /* it calls such a procedure, whose time is then in its self time */
    int64_t calls, unwind_returns, untimed_calls, open_frames;
    double self_seconds, inclusive_seconds, average_seconds, overhead_seconds, open_self_seconds;
    double min_seconds, p50_seconds, p90_seconds, p99_seconds, max_seconds;

    /* From the samples, as in the view. All are 0 in a run without any. */
    int64_t samples, inclusive_samples;
    double running_seconds, inclusive_running_seconds, library_running_seconds;
    double waiting_seconds, inclusive_waiting_seconds, library_waiting_seconds;
    double margin_seconds, inclusive_margin_seconds;
    /* The waits that it asked for. Each wait is charged once: to the nearest own frame, or on a
     * stack without one to the top frame. */
    double waited_seconds;
    const struct profile_procedure *waited_in; /* the library function it mostly called to wait */

    /* The allocations that it is the owner of, as heap_stack says, and all that it is above. */
    heap_amounts heap, inclusive_heap;
} profile_procedure;

typedef ARRAY_OF(const profile_procedure *) procedure_list;

typedef struct {
    int64_t code_id;
    profile_procedure *procedure;
} profile_code;

/* Starts as {0}. The procedures are in profile_order, and never move. */
typedef struct run_profile {
    ARRAY_OF(profile_procedure) procedures;
    ARRAY_OF(profile_code) codes; /* in order of id */
    int64_t calls;
    double self_seconds, open_self_seconds;

    bool has_samples; /* of any state, on any thread */
    bool is_per_call; /* samples and counts cover the same time, so one may divide the other */
    int64_t samples, waiting_samples, profiler_samples, partial_samples;
    double running_seconds, waiting_seconds, profiler_seconds;
    double not_sampled_seconds, not_sampled_waiting_seconds; /* these could be any code's */
    double waiting_sample_seconds;
    double sample_seconds; /* what the sample at a random running moment stands for */

    run_heap heap;
} run_profile;

static inline bool profile_has_heap(const run_profile *profile, const run_input *input)
{
    return profile->heap.is_recorded && !input->thread && !input->windowed;
}

void profile_load(const run_input *input, run_profile *profile);
/* The part of that which reads samples. The profile already lists the sampled code. */
void profile_load_samples(const run_input *input, run_profile *profile);
/* Fills in the minimum, the percentiles and the maximum. They stay NaN when threads are chosen, and
 * where calls were only counted: the few timed ones say nothing of the rest. */
void profile_load_percentiles(const run_input *input, run_profile *profile);
void profile_free(run_profile *profile);

/* All the procedures, for the caller to free. */
procedure_list profile_list(const run_profile *profile);
/* Compares two procedures by stable id and name, and without a stable id by module too. */
int profile_order(const void *left, const void *right);
/* NULL if the run has no such instrumented procedure. */
profile_procedure *profile_get(const run_profile *profile, const char *stable_id, const char *name);
typedef profile_procedure *procedure_reader(const run_profile *profile, run_query *query);
/* The same, by the query's next two columns. */
procedure_reader profile_read_key;
/* By the code_id in the query's next column. */
procedure_reader profile_read_code;

/* A part of the heap's totals, with NaN for the figures that the run does not know. */
heap_amounts profile_known_heap(const run_profile *profile, const heap_amounts *part);

/* All the time of one kind. Traced time includes that of open frames. */
double profile_seconds(const run_profile *profile, time_kind time);
/* A time as a fraction of that. */
double profile_share_of(const run_profile *profile, time_kind time, double seconds);
/* The 95% margin of any sampled time, such as a stack's, to which the views give none. NaN for
 * other kinds. */
double profile_margin_of(const run_profile *profile, time_kind time, double seconds);
/* A running time for each of so many calls. NaN without calls or samples, or unless is_per_call. */
double profile_per_call(const run_profile *profile, double running_seconds, int64_t calls);

static inline double profile_share(const run_profile *profile, double traced_seconds)
{
    return profile_share_of(profile, TIME_TRACED, traced_seconds);
}

static inline size_t profile_index(const run_profile *profile, const profile_procedure *procedure)
{
    return (size_t)(procedure - profile->procedures.items);
}

/* Its stable id, or NULL if it is not instrumented. */
static inline const char *procedure_id(const profile_procedure *procedure)
{
    return *procedure->stable_id ? procedure->stable_id : NULL;
}

/* Accepts NULL, and then gives it. */
static inline const char *procedure_label(const profile_procedure *procedure)
{
    return procedure ? procedure->label : NULL;
}

/* All the self time that was measured in a procedure, whether or not its calls ended. */
static inline double procedure_measured_seconds(const profile_procedure *procedure)
{
    return procedure->self_seconds + procedure->open_self_seconds;
}

/* Its part of profile_seconds. */
static inline double procedure_seconds(const profile_procedure *p, time_kind time)
{
    if (time == TIME_TRACED)
        return procedure_measured_seconds(p);
    if (time_is_heap(time))
        return p->heap.of[heap_figure_of(time)];
    return time == TIME_RUNNING ? p->running_seconds : p->waited_seconds;
}

/* A procedure with no timed call has no inclusive time, which is not the same as 0. */
static inline double procedure_if_timed(const profile_procedure *p, double seconds)
{
    return p->calls > p->untimed_calls || seconds > 0 ? seconds : NAN;
}

/* False for one that is known only as a caller, or ran only on other threads than the chosen. */
static inline bool procedure_was_traced(const profile_procedure *procedure)
{
    return procedure->calls || procedure->open_frames;
}

static inline bool procedure_ran(const profile_procedure *p)
{
    return procedure_was_traced(p) || p->inclusive_running_seconds > 0 ||
           p->inclusive_waiting_seconds > 0 || p->inclusive_heap.of[HEAP_ALLOCATIONS] > 0;
}

#endif
