/* The part of a Chrome trace that shows the waits: a track of them for each thread, and a flow from
 * each waker. */
#ifndef EXPORT_CHROME_WAITS_H
#define EXPORT_CHROME_WAITS_H

#include "output/export/timeline.h"
#include "output/text/json.h"

/* Adds events to an open array. The tracks get the ids from `first_track_id` on. */
void chrome_write_waits(loaded_run *run, const timeline_window *window, int64_t first_track_id,
                        json_writer *json);

#endif
