/* The list of hotspots: which procedures, and in what order. */
#ifndef VIEWS_HOTSPOTS_H
#define VIEWS_HOTSPOTS_H

#include "analysis/profile/lookup.h"
#include "analysis/run.h"

#define HOTSPOT_ORDERS "time|running|waiting|self|inclusive|calls|average|p50|p90|p99|max|name"
enum {
    SORT_TIME, /* the run's leading time, or calls if it has none */
    SORT_RUNNING,
    SORT_WAITING,
    SORT_SELF,
    SORT_INCLUSIVE,
    SORT_CALLS,
    SORT_AVERAGE,
    SORT_P50,
    SORT_P90,
    SORT_P99,
    SORT_MAX,
    SORT_NAME,
};

#define HOTSPOT_SORT_OPTION(view)                                                                  \
    {"sort", HOTSPOT_ORDERS, "the order (default: running, or self without samples)",              \
     .choice = &(view)->sort}

/* {0} lists every procedure, by the run's leading time. */
typedef struct {
    int sort;
    uint64_t limit; /* 0 for none */
    procedure_filter filter;
} hotspot_view;

/* Prints the hotspots on standard output, and then the run's notes on standard error. */
bool hotspots_print(loaded_run *run, const hotspot_view *view, error_info *error);

#endif
