/* The waits by waiter and waker, and the critical path. Each lists `limit` rows, or all with 0. */
#ifndef VIEWS_WAITS_VIEW_H
#define VIEWS_WAITS_VIEW_H

#include "analysis/waits/groups.h"
#include "analysis/waits/tally.h"

void waits_print(const run_schedule *schedule, const wait_groups *groups, uint64_t limit);
/* `subject` is what the path is of, as in "frame 12". */
void path_print(const run_schedule *schedule, const char *subject, const critical_path *path,
                const time_tally *tally, uint64_t limit);

#endif
