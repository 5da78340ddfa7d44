/* Finds the procedures that a user means. */
#ifndef ANALYSIS_LOOKUP_H
#define ANALYSIS_LOOKUP_H

#include "analysis/profile/profile.h"

/* Finds the one procedure that `typed` names: by its label, name, symbol or stable id, by a C++
 * name without parameters or leading scopes, or by a glob. Otherwise the error's hint lists the
 * candidates, or suggests near names. */
bool lookup_procedure(const run_profile *profile, const char *typed,
                      const profile_procedure **found, error_info *error);

/* Lists of globs. A procedure passes if it matches one glob of each list that has any. */
typedef struct {
    string_list names, files, modules;
} procedure_filter;

#define PROCEDURE_FILTER_OPTIONS(filter)                                                           \
    {"name", "GLOB", "only procedures of this name; repeatable", .list = &(filter)->names},        \
        {"file", "GLOB", "only those from this source file; repeatable",                           \
         .list = &(filter)->files},                                                                \
    {                                                                                              \
        "module", "GLOB", "only those in this executable or DLL; repeatable",                      \
            .list = &(filter)->modules                                                             \
    }

bool filter_passes(const procedure_filter *filter, const profile_procedure *procedure);
bool filter_is_set(const procedure_filter *filter);
/* A procedure that passes, or NULL. */
const profile_procedure *filter_first(const procedure_filter *filter, const run_profile *profile);
/* Sets the error for a filter that left no row: why, or suggestions. Returns false. */
bool filter_fail(const procedure_filter *filter, const run_profile *profile, error_info *error);
void filter_free(procedure_filter *filter);

#endif
