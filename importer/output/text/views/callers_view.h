/* Prints one procedure with its callers and callees. */
#ifndef VIEWS_CALLERS_VIEW_H
#define VIEWS_CALLERS_VIEW_H

#include "analysis/profile/edges.h"
#include "analysis/run.h"

typedef struct {
    const profile_procedure *other; /* NULL for the calls that have no recorded caller */
    call_edge edge;
    double key;
} neighbour;

typedef ARRAY_OF(neighbour) neighbour_list;

typedef struct {
    const profile_procedure *procedure;
    time_kind time;
    neighbour_list callers, callees;
    uint64_t limit; /* for each side; 0 for none */
} neighbourhood;

void callers_print(loaded_run *run, const neighbourhood *around);

#endif
