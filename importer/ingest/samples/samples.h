/* Joins a run's samples with its traces and images.
 *
 * A file is stored in addresses, and needs nothing else. The join gives them names, and can be done
 * again at any time, so traces may come before or after their samples. */
#ifndef SAMPLES_SAMPLES_H
#define SAMPLES_SAMPLES_H

#include "ingest/store/store.h"
#include "nxp_sample.h"

/* The code whose running time could be any other's, and so is in every margin. */
#define NOT_SAMPLED_NAME "[not sampled]"

/* Call it once an import has read all its files, of either kind. It does nothing for a run without
 * samples, or if nothing is new. `symbol_folders` can be NULL. Reset the store afterwards. */
bool samples_join(trace_store *store, int64_t run_id, const string_list *symbol_folders);

/* The tables that samples_window fills. The list ends with NULL. */
extern const char *const samples_window_tables[];

/* Makes the views of samples show only a window of the run's axis, with the samples at its edges
 * cut to it. The caller has hidden those tables with schema_shadow, and has made v_nxp_hotspots
 * show the window. The ids of codes and stacks stay as they are. */
bool samples_window(sqlite3 *database, int64_t run_id, double from_seconds, double to_seconds,
                    error_info *error);

#endif
