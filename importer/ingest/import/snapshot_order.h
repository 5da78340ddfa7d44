/* Imports snapshots in the order that they were taken, whatever their names and whenever they come.
 *
 * Where two overlap, the earlier one saw the entries of calls that the later one only sees end. It
 * must go first for those calls to have their durations. */
#ifndef IMPORT_SNAPSHOT_ORDER_H
#define IMPORT_SNAPSHOT_ORDER_H

#include "ingest/store/traces.h"

/* Sorts the snapshots among the files by their ends. The other files keep their places. */
void snapshots_sort(string_list *files);

/* Call it before a file is imported. If it is a new snapshot and the run has later ones of its
 * process, removes those from the database, provided that their files are there to be read again.
 * Reset the store afterwards. */
void snapshots_make_way(trace_store *store, const trace_names *names, trace_scanner *scanner);

#endif
