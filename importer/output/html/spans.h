/* Thins any number of calls down to a bounded number of spans for the timeline.
 *
 * A call shorter than the resolution loses its callees and joins its short neighbours in one span.
 * The resolution starts at nothing and doubles whenever the spans outgrow their budget, so a small
 * capture keeps every call. Starts as {.budget = N}. */
#ifndef HTML_SPANS_H
#define HTML_SPANS_H

#include "output/text/json.h"
#include "support/list.h"

#include <stdint.h>

/* One call, or several short ones with the same caller. */
typedef struct {
    int64_t start_ns, end_ns;
    int64_t longest_ns;  /* of its calls */
    int64_t excluded_ns; /* of a single call: within its span, and not in its duration */
    uint64_t calls;
    int32_t procedure; /* that of the longest call */
    uint16_t depth;
    uint16_t flags; /* MARK_* */
} span;

typedef ARRAY_OF(span) span_array;

typedef struct {
    size_t budget;
    ARRAY_OF(span_array) lanes; /* each has callees before their caller */
    size_t count;               /* over all lanes */
    int64_t resolution_ns;      /* 0 while nothing has been merged */
    uint64_t dropped_calls;     /* those that no resolution could make room for */
} span_set;

/* A lane's calls must come in the order that they ended. */
void spans_add(span_set *set, size_t lane, const span *call);
size_t spans_count(const span_set *set, size_t lane);
/* Writes a lane's spans as an array of tuples. */
void spans_write(const span_set *set, size_t lane, json_writer *json, const char *key);
void spans_free(span_set *set);

#endif
