/* Takes samples from Linux's perf_event_open, and feeds them to the sampler: see nxp_feed.h. */
#ifndef HOST_KERNEL_SOURCE_H
#define HOST_KERNEL_SOURCE_H

#include "support/error.h"

#include <stdint.h>

enum { KERNEL_DEFAULT_HZ = 4000 };

typedef struct kernel_source kernel_source;

/* Whether this user may have such samples. If not, the error's hint says how to allow it.
 * `sees_kernel` says whether ticks inside the kernel give samples too. */
bool kernel_source_check(bool *sees_kernel, error_info *error);

/* Makes the feed, and gives its path for a Win64 program. Free the source either way. */
bool kernel_source_make(uint64_t hz, kernel_source **source, char **feed_path, error_info *error);
/* Follows each program that this one starts from now on, with its threads and descendants. */
bool kernel_source_start(kernel_source *source, error_info *error);
/* Accepts NULL. */
void kernel_source_free(kernel_source *source);

#endif
