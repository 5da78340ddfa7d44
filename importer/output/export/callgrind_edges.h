/* The calls of a callgrind profile. */
#ifndef EXPORT_CALLGRIND_EDGES_H
#define EXPORT_CALLGRIND_EDGES_H

#include "analysis/profile/edges.h"
#include "output/export/export.h"

/* The caller of a procedure's root calls, where it has other callers too. */
extern const profile_procedure callgrind_outside;

/* An edge's inclusive_seconds is of the options' kind of time. */
bool callgrind_load_edges(const loaded_run *run, const export_options *options, edge_list *edges,
                          error_info *error);

#endif
