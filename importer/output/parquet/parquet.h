/* Writes a run as Parquet tables in a folder. docs/fleets.md describes them. */
#ifndef PARQUET_PARQUET_H
#define PARQUET_PARQUET_H

#include "analysis/run.h"

/* The folder exists. Its tables are replaced only once all are written. Calls that are shorter than
 * `min_seconds` are left out of the table of calls, and out of no other. */
bool export_parquet(loaded_run *run, const char *folder, double min_seconds, error_info *error);

#endif
