/* Keeps a bar for each call of each listed procedure, and for each frame, in bounded room.
 *
 * A series that outgrows its room keeps the longer of each two bars, so no spike is lost. */
#ifndef HTML_BARS_H
#define HTML_BARS_H

#include "output/html/page.h"

typedef struct {
    int64_t start_ns, duration_ns;
    int64_t excluded_ns; /* between its start and its end, and not in its duration */
    int64_t thread_id;
    int64_t depth; /* or a frame's number */
    bool is_unwound;
} call_bar;

typedef struct {
    ARRAY_OF(call_bar) bars;
    size_t room;      /* even, and at least 2 */
    int64_t calls;    /* so far */
    int64_t each;     /* the calls that a bar stands for */
    int64_t last_gap; /* how many more of them the last bar takes */
} bar_series;

/* Starts as {0}. */
typedef struct {
    ARRAY_OF(bar_series) procedures; /* by place in the page's list */
    bar_series frames;
} bar_chart;

/* Shares out `all` bars among the procedures. */
void bars_plan(const report_page *page, size_t all, bar_chart *chart);
/* Makes room for, and adds, an empty bar. */
void bars_start_next(bar_series *series);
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
