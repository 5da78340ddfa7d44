/* Keeps a bar for each call of each listed procedure, and for each frame, in bounded room.
 *
 * A series that outgrows its room keeps the longer of each two bars, so no spike is lost. */
#ifndef HTML_BARS_H
#define HTML_BARS_H

#include "analysis/calls/call_numbers.h"
#include "output/html/page.h"

typedef struct {
    call_place place; /* of a loop frame, only the start and the number */
    int64_t duration_ns;
    int64_t excluded_ns; /* between its start and its end, and not in its duration */
    int64_t thread_id, depth;
    bool is_unwound;
} call_bar;

typedef struct {
    ARRAY_OF(call_bar) bars;
    size_t room;           /* even, and at least 2 */
    int64_t calls;         /* so far */
    int64_t each;          /* the calls that a bar stands for */
    int64_t last_gap;      /* how many more of them the last bar takes */
    int64_t next_start_ns; /* just after the latest call's start */
    bool is_unordered;     /* the calls did not end in the order that they began */
} bar_series;

/* Starts as {0}. */
typedef struct {
    ARRAY_OF(bar_series) procedures; /* by place in the page's list */
    bar_series loop_frames;
} bar_chart;

/* Shares out `all` bars among the procedures. */
void bars_plan(const report_page *page, size_t all, bar_chart *chart);
/* Makes room for, and adds, an empty bar. */
void bars_start_next(bar_series *series);
/* Sorts the bars, and gives them the numbers that `nxprof why` takes, or 0 for none. */
void bars_number(const report_page *page, bar_chart *chart);
void bars_write(report_page *page, bar_chart *chart);
void bars_free(bar_chart *chart);

/* Counts a call. Returns the bar for the caller to fill with it, or NULL if a longer one has it. */
static inline call_bar *bars_add(bar_series *series, int64_t duration_ns)
{
    if (!series->last_gap)
        bars_start_next(series);
    series->last_gap--;
    series->calls++;

    call_bar *last = &series->bars.items[series->bars.count - 1];
    return duration_ns > last->duration_ns ? last : NULL;
}

#endif
