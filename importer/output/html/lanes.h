/* The timeline's lanes: one for each of the busiest threads, and one for each other fiber that
 * ends a call on such a thread. Calls nest within a lane. */
#ifndef HTML_LANES_H
#define HTML_LANES_H

#include "input/id_map.h"
#include "output/html/page.h"

typedef struct {
    int64_t thread_id;
    const char *label;
    bool has_instants; /* loop frames or marks */
} timeline_lane;

/* Starts as {0}. */
typedef struct {
    ARRAY_OF(timeline_lane) lanes; /* the threads, then the fibers */
    size_t threads;
    int64_t threads_left_out;
    bool fibers_left_out;
    struct {
        int64_t thread_id, fiber;
        size_t lane;
    } latest;                   /* what lanes_find was last asked. No thread has the id 0. */
    id_map by_thread, by_fiber; /* a lane's index plus one */
} lane_table;

#define NO_LANE SIZE_MAX

void lanes_load(const report_page *page, lane_table *table);
/* Adds a lane for a new fiber, while there is room. */
size_t lanes_look_up(lane_table *table, int64_t thread_id, int64_t fiber);
/* Keeps a thread's lane in the page even if it has no call. */
void lanes_add_instant(lane_table *table, int64_t thread_id);
void lanes_free(lane_table *table);

/* The same as lanes_look_up, and quick for calls in a row on one lane. */
static inline size_t lanes_find(lane_table *table, int64_t thread_id, int64_t fiber)
{
    if (table->latest.thread_id != thread_id || table->latest.fiber != fiber) {
        table->latest.thread_id = thread_id;
        table->latest.fiber = fiber;
        table->latest.lane = lanes_look_up(table, thread_id, fiber);
    }
    return table->latest.lane;
}

#endif
