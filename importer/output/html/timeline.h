/* What the page's timeline and bars are made from. */
#ifndef HTML_TIMELINE_H
#define HTML_TIMELINE_H

#include "output/html/bars.h"
#include "output/html/lanes.h"
#include "output/html/levels.h"

typedef struct {
    report_page *page;
    lane_table lanes;
    zoom_levels levels;
    bar_chart chart;
    int64_t cut_spans;
    int64_t too_deep, cut_left_out;
} timeline;

/* Fills the levels and the bars, which have been planned. */
void timeline_add_calls(timeline *line);

#endif
