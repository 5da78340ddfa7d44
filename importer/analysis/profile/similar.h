/* Finds what a user meant to type. Starts as {.typed = text}, and borrows every string. */
#ifndef ANALYSIS_SIMILAR_H
#define ANALYSIS_SIMILAR_H

#include "support/error.h"

#include <stddef.h>

enum { SIMILAR_MOST = 3 };

typedef struct {
    const char *typed;
    const char *best[SIMILAR_MOST];
    size_t distance[SIMILAR_MOST], count;
} similar_names;

/* Keeps `name` if `key`, the part of it that a user would type, is among the closest so far.
 * Of two that are equally close, the earlier one ranks first. */
void similar_offer(similar_names *names, const char *key, const char *name);
/* Sets the error's hint to "did you mean ...?". Returns whether there was anything to suggest. */
bool similar_hint(const similar_names *names, error_info *error);

#endif
