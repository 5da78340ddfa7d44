/* Loads the traces, threads and procedures that the virtual table's rows refer to. */
#include "ingest/calls/table_plan.h"

static char *copy_text(sqlite3_stmt *row, int column)
{
    return text_copy(column_text(row, column) ? column_text(row, column) : "");
}

static void add_trace(table_plan *plan, sqlite3_stmt *row)
{
    *ARRAY_PUSH(&plan->traces) =
        (table_trace){sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1),
                      sqlite3_column_int64(row, 2), sqlite3_column_int64(row, 3),
                      sqlite3_column_int64(row, 4), sqlite3_column_int64(row, 5),
                      sqlite3_column_int64(row, 6), copy_text(row, 7),
                      sqlite3_column_int(row, 8)};
}

static void add_thread(table_plan *plan, sqlite3_stmt *row)
{
    table_thread *thread = memory_alloc(1, sizeof *thread);

    *thread = (table_thread){sqlite3_column_int64(row, 1), sqlite3_column_int64(row, 2),
                             sqlite3_column_int64(row, 3)};
    map_set(&plan->threads, (uint64_t)sqlite3_column_int64(row, 0), thread);
}

static void add_procedure(table_plan *plan, sqlite3_stmt *row)
{
    table_procedure *procedure = memory_alloc(1, sizeof *procedure);

    *procedure = (table_procedure){copy_text(row, 1), copy_text(row, 2)};
    map_set(&plan->procedures, (uint64_t)sqlite3_column_int64(row, 0), procedure);
}

static void free_procedure(void *procedure)
{
    free(((table_procedure *)procedure)->stable_id);
    free(((table_procedure *)procedure)->name);
    free(procedure);
}

static int add_each(table_plan *plan, sqlite3 *database, const char *sql, int64_t trace_id,
                    void (*add)(table_plan *plan, sqlite3_stmt *row))
{
    sqlite3_stmt *query = NULL;
    int status = sqlite3_prepare_v2(database, sql, -1, &query, NULL);

    if (status != SQLITE_OK)
        return status;
    if (trace_id)
        sqlite3_bind_int64(query, 1, trace_id);
    while (sqlite3_step(query) == SQLITE_ROW)
        add(plan, query);
    return sqlite3_finalize(query);
}

int plan_load_traces(table_plan *plan, sqlite3 *database)
{
    return add_each(plan, database,
                    "SELECT t.id, run_id, process_id, clock_frequency, first_timestamp,"
                    " first_call_id, last_call_id, r.name, packed"
                    " FROM nxp_trace t JOIN nxp_run r ON r.id = run_id"
                    " WHERE first_call_id IS NOT NULL ORDER BY first_call_id",
                    0, add_trace);
}

int plan_load_names(table_plan *plan, sqlite3 *database, int64_t trace_id)
{
    if (trace_id == plan->named_trace_id)
        return SQLITE_OK;
    map_free(&plan->threads, free);
    map_free(&plan->procedures, free_procedure);

    int status = add_each(plan, database,
                          "SELECT id, source_thread_id, ifnull(same_as, id),"
                          " ifnull(system_thread_id, -1) FROM nxp_thread WHERE trace_id = ?",
                          trace_id, add_thread);

    if (status == SQLITE_OK)
        status = add_each(plan, database,
                          "SELECT source_procedure_id, stable_id_hex, name FROM nxp_procedure"
                          " WHERE trace_id = ?",
                          trace_id, add_procedure);
    plan->named_trace_id = status == SQLITE_OK ? trace_id : 0;
    return status;
}

void plan_free(table_plan *plan)
{
    for (size_t i = 0; i < plan->traces.count; i++)
        free(plan->traces.items[i].run_name);
    ARRAY_FREE(&plan->traces);
    map_free(&plan->threads, free);
    map_free(&plan->procedures, free_procedure);
    plan_set_conditions(plan, NULL, 0, NULL);
    ARRAY_FREE(&plan->conditions);
    ARRAY_FREE(&plan->wanted_threads);
    ARRAY_FREE(&plan->wanted_procedures);
}
