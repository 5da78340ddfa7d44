/* The timeline's levels of zoom, which one pass over the calls fills together.
 *
 * The first level covers the whole run. Each other one is a close-up of a short stretch around an
 * unusually slow call or frame, with a budget of its own, and so a finer resolution. */
#ifndef HTML_LEVELS_H
#define HTML_LEVELS_H

#include "output/html/page.h"
#include "output/html/spans.h"

typedef struct {
    int64_t start_ns, end_ns;
    span_set spans; /* of every call that overlaps the stretch */
} close_up;

/* Starts as {0}. */
typedef struct {
    span_set whole;
    ARRAY_OF(close_up) close_ups;
    /* A grid over time, with a bit in each cell for each close-up that touches it. */
    ARRAY_OF(uint32_t) cells;
    unsigned cell_shift;
} zoom_levels;

/* Chooses so many close-ups, from the slow calls that the import kept. */
void levels_plan(const report_page *page, size_t close_ups, zoom_levels *levels);
/* As spans_add. */
void levels_add(zoom_levels *levels, size_t lane, const span *call);
/* Drops the close-ups that came out no finer than the whole. */
void levels_finish(zoom_levels *levels);
void levels_free(zoom_levels *levels);

#endif
