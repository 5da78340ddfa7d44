/* The timeline's lanes: one for each of the busiest threads, and one for each other fiber that
 * ends a call on such a thread. Calls nest within a lane. */
#ifndef HTML_LANES_H
#define HTML_LANES_H

#include "analysis/id_map.h"
#include "output/html/page.h"

typedef struct {
    int64_t thread_id;
    char *label;
} timeline_lane;

/* Starts as {0}. */
typedef struct {
    ARRAY_OF(timeline_lane) lanes; /* the threads, then the fibers */
    size_t threads;
    int64_t threads_left_out;
    bool fibers_left_out;
    id_map by_thread, by_fiber; /* a lane's index plus one */
} lane_table;

#define NO_LANE SIZE_MAX

bool lanes_load(const report_page *page, lane_table *table, error_info *error);
/* Adds a lane for a new fiber, while there is room. */
size_t lanes_find(lane_table *table, int64_t thread_id, int64_t fiber);
void lanes_free(lane_table *table);

#endif
