/* Prints where a run's allocations come from. */
#ifndef VIEWS_HEAP_VIEW_H
#define VIEWS_HEAP_VIEW_H

#include "analysis/profile/lookup.h"
#include "analysis/run.h"

#define MEMORY_KIND_NAMES "heap|pool|virtual"

typedef struct {
    int sort; /* a heap_figure */
    int kind; /* a memory_kind, or negative: the heap, and for people the others beneath it */
    bool by_line;
    uint64_t limit; /* 0 for none */
    procedure_filter filter;
} heap_view;

bool heap_print(loaded_run *run, const heap_view *view, error_info *error);

#endif
