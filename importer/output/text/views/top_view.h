/* The screen of nxprof top: what was added to the totals in the last few refreshes. */
#ifndef VIEWS_TOP_VIEW_H
#define VIEWS_TOP_VIEW_H

#include "analysis/profile/profile.h"

#define TOP_KEYS "s start, p stop, n snapshot, w sort by waiting, q quit"
enum { TOP_REFRESHES = 3 };

typedef struct {
    run_profile profile;
    ARRAY_OF(double) thread_seconds; /* each thread's time in any state, in order of first sight */
    uint64_t time_ms;
} top_totals;

/* Starts as {0}. */
typedef struct {
    const char *process_id;
    const char *state; /* of its runtime, or "" */
    char *message;     /* owned; the outcome of the last key, or NULL */
    bool has_ended, by_waiting;
    bool redraws; /* otherwise each table follows the last */
    uint64_t limit;
    top_totals totals[TOP_REFRESHES + 1]; /* the oldest first */
    size_t total_count;
} top_view;

/* Takes over what the totals hold. */
void top_view_add(top_view *view, const top_totals *totals);
/* Needs one profile to have been added. `screen_rows` can be 0. */
void top_view_print(const top_view *view, unsigned screen_rows);
void top_view_free(top_view *view);

#endif
