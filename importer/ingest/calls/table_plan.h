/* What the virtual table knows of a trace, and how a query's conditions narrow its scan.
 *
 * SQLite checks every condition again, so a range only has to be wide enough. */
#ifndef CALLS_TABLE_PLAN_H
#define CALLS_TABLE_PLAN_H

#include "ingest/calls/scan.h"
#include "support/map.h"

/* The id, then call_row's fields, then the hidden columns that v_nxp_calls reads. */
#define COLUMN_OF(field) (1 + (int)(offsetof(call_row, field) / sizeof(int64_t)))
enum {
    COLUMN_ID = 0,
    COLUMN_RUN_ID = 1 + CALL_COLUMNS,
    COLUMN_RUN_NAME,
    COLUMN_PROCESS_ID,
    COLUMN_FREQUENCY,
    COLUMN_FIRST_THREAD_ID,
    COLUMN_SYSTEM_THREAD_ID,
    COLUMN_STABLE_ID,
    COLUMN_NAME,
    COLUMN_START_SECONDS,
    COLUMN_END_SECONDS,
};

typedef struct {
    int64_t id, run_id, process_id, frequency, first_timestamp, first_call_id, last_call_id;
    char *run_name;
    bool packed;
} table_trace;

typedef struct {
    int64_t source_id, first_id, system_id; /* the last can be STORE_NULL */
} table_thread;

typedef struct {
    char *stable_id, *name;
} table_procedure;

typedef struct {
    int column;
    unsigned char comparison; /* SQLITE_INDEX_CONSTRAINT_* */
    double number;
    char *text; /* NULL for a number */
} table_condition;

/* Starts as {0}. */
typedef struct {
    ARRAY_OF(table_trace) traces; /* those with calls, in order of their first */
    int64_t named_trace_id;
    pointer_map threads, procedures; /* of that trace */
    ARRAY_OF(table_condition) conditions;
    ARRAY_OF(int64_t) wanted_threads;
    ARRAY_OF(uint32_t) wanted_procedures;
} table_plan;

/* These return SQLite's status. */
int plan_load_traces(table_plan *plan, sqlite3 *database);
int plan_load_names(table_plan *plan, sqlite3 *database, int64_t trace_id);

/* The two halves of choosing conditions: SQLite's xBestIndex, and then its xFilter. */
int plan_choose(sqlite3 *database, sqlite3_index_info *info);
void plan_set_conditions(table_plan *plan, const char *chosen, int count, sqlite3_value **values);

/* These return false if no call of the trace can pass. The second needs the trace's names. */
bool plan_range(const table_plan *plan, const table_trace *trace, scan_range *range);
bool plan_narrow(table_plan *plan, scan_range *range);

void plan_free(table_plan *plan);

#endif
