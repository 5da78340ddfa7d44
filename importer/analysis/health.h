/* How far to trust a run: its summary, and the notes that every command shows with its results. */
#ifndef ANALYSIS_HEALTH_H
#define ANALYSIS_HEALTH_H

#include "analysis/input.h"
#include "support/list.h"

typedef struct {
    const char *kind; /* stable, for programs: "lost_events" */
    bool is_warning;  /* the figures miss something or mislead; otherwise it only explains them */
    char *text;       /* may hold any text from the trace */
} health_note;

/* Starts as {0}. It covers the whole run, whichever threads are chosen. */
typedef struct {
    int64_t traces, processes, threads;
    double longest_seconds; /* the elapsed time of the longest trace */
    int64_t incomplete_traces, interrupted_traces, crashed_traces, flight_traces, format2_traces;
    int64_t totals_only_traces; /* of format 3, without rows in nxp_call */
    int64_t calls, lost_events, unmatched_calls, untimed_calls, counted_calls, open_frames, stalls;
    double open_self_seconds, self_seconds, overhead_seconds, stall_seconds;
    bool misses_calls; /* through a cut, a crash, a loss, damage or an unreadable file */
    ARRAY_OF(health_note) notes;
} run_health;

bool health_load(const run_input *input, run_health *health, error_info *error);
void health_free(run_health *health);

/* For what only one command cannot show. `kind` is borrowed. */
void health_add_note(run_health *health, const char *kind, bool is_warning, const char *format, ...)
    PRINTF_LIKE(4, 5);
void health_drop_note(run_health *health, const char *kind);

/* Prints the notes on standard error, after any results. `subject` starts each, and may be NULL. */
void health_print(const run_health *health, const char *subject);

#endif
