/* SQLite's side of the virtual table: one scan for each trace that the query leaves in question. */
#include "ingest/calls/table.h"

#include "ingest/calls/table_plan.h"

static const char declaration[] =
    "CREATE TABLE x (id INTEGER, trace_id INTEGER, source_thread_id INTEGER,"
    " block_sequence INTEGER, call_index INTEGER, flags INTEGER, source_procedure_id INTEGER,"
    " caller_procedure_id INTEGER, inclusive_ticks INTEGER, self_ticks INTEGER, thread_id INTEGER,"
    " stack_id INTEGER, depth INTEGER, fiber INTEGER, start_timestamp INTEGER,"
    " excluded_ticks INTEGER, v_run_id INTEGER HIDDEN, v_run_name TEXT HIDDEN,"
    " v_process_id INTEGER HIDDEN, v_frequency INTEGER HIDDEN, v_thread_id INTEGER HIDDEN,"
    " v_system_thread_id INTEGER HIDDEN, v_stable_id_hex TEXT HIDDEN, v_name TEXT HIDDEN,"
    " v_start_seconds REAL HIDDEN, v_end_seconds REAL HIDDEN)";

typedef struct {
    sqlite3_vtab base;
    sqlite3 *database;
} call_table;

typedef struct {
    sqlite3_vtab_cursor base;
    const call_row *row; /* NULL at the end */
    int64_t id;
    call_scan *scan;
    sqlite3 *database;
    table_plan plan;
    const table_trace *trace;
    size_t next_trace;
    bool no_stacks;
} table_cursor;

static int connect_table(sqlite3 *database, void *unused, int count, const char *const *arguments,
                         sqlite3_vtab **table, char **message)
{
    int status = sqlite3_declare_vtab(database, declaration);

    (void)unused, (void)count;
    /* Its statements name no schema, and would read another database's tables. */
    if (status == SQLITE_OK && sqlite3_stricmp(arguments[1], "main") != 0) {
        *message = sqlite3_mprintf("packed calls can be read only in the main database");
        return SQLITE_ERROR;
    }
    if (status != SQLITE_OK)
        return status;
#ifdef SQLITE_VTAB_INNOCUOUS
    /* Views may use it where the schema is not trusted. An older SQLite ignores this. */
    sqlite3_vtab_config(database, SQLITE_VTAB_INNOCUOUS);
#endif

    call_table *made = memory_alloc(1, sizeof *made);

    made->database = database;
    *table = &made->base;
    return SQLITE_OK;
}

static int disconnect_table(sqlite3_vtab *table)
{
    free(table);
    return SQLITE_OK;
}

static int choose_index(sqlite3_vtab *table, sqlite3_index_info *info)
{
    return plan_choose(((call_table *)table)->database, info);
}

static int close_cursor(sqlite3_vtab_cursor *base)
{
    table_cursor *cursor = (table_cursor *)base;

    scan_close(cursor->scan);
    plan_free(&cursor->plan);
    free(cursor);
    return SQLITE_OK;
}

static int open_cursor(sqlite3_vtab *table, sqlite3_vtab_cursor **base)
{
    table_cursor *cursor = memory_alloc(1, sizeof *cursor);

    cursor->database = ((call_table *)table)->database;
    cursor->scan = scan_open(cursor->database);

    int status = plan_load_traces(&cursor->plan, cursor->database);

    if (status == SQLITE_OK)
        *base = &cursor->base;
    else
        close_cursor(&cursor->base);
    return status;
}

static __attribute__((noinline)) int next_trace(table_cursor *cursor)
{
    table_plan *plan = &cursor->plan;
    int status = scan_status_code(cursor->scan);
    scan_range range;

    cursor->row = NULL;
    while (!cursor->row && status == SQLITE_OK && cursor->next_trace < plan->traces.count) {
        cursor->trace = &plan->traces.items[cursor->next_trace++];
        if (!plan_range(plan, cursor->trace, &range))
            continue;
        status = plan_load_names(plan, cursor->database, cursor->trace->id);
        if (status != SQLITE_OK || !plan_narrow(plan, &range))
            continue;
        range.no_stacks = cursor->no_stacks;
        scan_start(cursor->scan, &range);
        cursor->row = scan_next(cursor->scan, &cursor->id);
        status = scan_status_code(cursor->scan);
    }
    return status;
}

static int filter(sqlite3_vtab_cursor *base, int used_columns, const char *chosen, int count,
                  sqlite3_value **values)
{
    table_cursor *cursor = (table_cursor *)base;

    plan_set_conditions(&cursor->plan, chosen, count, values);
    cursor->no_stacks = !(used_columns & 1 << COLUMN_OF(stack_id));
    cursor->next_trace = 0;
    return next_trace(cursor);
}

static int next(sqlite3_vtab_cursor *base)
{
    table_cursor *cursor = (table_cursor *)base;

    cursor->row = scan_next(cursor->scan, &cursor->id);
    return cursor->row ? SQLITE_OK : next_trace(cursor);
}

static int is_at_end(sqlite3_vtab_cursor *base)
{
    return !((table_cursor *)base)->row;
}

static int give_number(sqlite3_context *result, int64_t number)
{
    if (number != STORE_NULL)
        sqlite3_result_int64(result, number);
    return SQLITE_OK;
}

static int give_text(sqlite3_context *result, const char *text)
{
    sqlite3_result_text(result, text, -1, SQLITE_TRANSIENT); /* NOLINT(performance-no-int-to-ptr) */
    return SQLITE_OK;
}

/* As database/sql/views.sql reckons them, to the last bit. */
static int give_seconds(sqlite3_context *result, const table_cursor *cursor, bool of_end)
{
    const call_row *row = cursor->row;
    const int64_t lengths[] = {row->inclusive_ticks == STORE_NULL ? 0 : row->inclusive_ticks,
                               row->excluded_ticks};
    int64_t ticks = row->start_time - cursor->trace->first_timestamp;
    double rough = (double)ticks;
    bool exact = true;

    if (of_end ? row->excluded_ticks == STORE_NULL
               : row->start_time == STORE_NULL || row->flags & CALL_INHERITED)
        return SQLITE_OK;
    for (size_t i = 0; of_end && i < COUNT_OF(lengths); i++) {
        exact = exact && !__builtin_add_overflow(ticks, lengths[i], &ticks);
        rough = exact ? (double)ticks : rough + (double)lengths[i];
    }
    sqlite3_result_double(result, rough / (double)cursor->trace->frequency);
    return SQLITE_OK;
}

static __attribute__((noinline)) int give_hidden(const table_cursor *cursor,
                                                 sqlite3_context *result, int column)
{
    const table_thread *thread = NULL;
    const table_procedure *procedure = NULL;

    switch (column) {
    case COLUMN_RUN_ID:
        return give_number(result, cursor->trace->run_id);
    case COLUMN_RUN_NAME:
        return give_text(result, cursor->trace->run_name);
    case COLUMN_PROCESS_ID:
        return give_number(result, cursor->trace->process_id);
    case COLUMN_FREQUENCY:
        return give_number(result, cursor->trace->frequency);
    case COLUMN_FIRST_THREAD_ID:
    case COLUMN_SYSTEM_THREAD_ID:
        if (!(thread = map_get(&cursor->plan.threads, (uint64_t)cursor->row->thread_id)))
            return SQLITE_CORRUPT;
        return give_number(result,
                           column == COLUMN_FIRST_THREAD_ID ? thread->first_id : thread->system_id);
    case COLUMN_STABLE_ID:
    case COLUMN_NAME:
        if (!(procedure = map_get(&cursor->plan.procedures, (uint64_t)cursor->row->procedure)))
            return SQLITE_CORRUPT;
        return give_text(result, column == COLUMN_NAME ? procedure->name : procedure->stable_id);
    default:
        return give_seconds(result, cursor, column == COLUMN_END_SECONDS);
    }
}

static int give_column(sqlite3_vtab_cursor *base, sqlite3_context *result, int column)
{
    const table_cursor *cursor = (table_cursor *)base;

    if (column > CALL_COLUMNS)
        return give_hidden(cursor, result, column);
    return give_number(result, column ? ((const int64_t *)cursor->row)[column - 1] : cursor->id);
}

static int give_row_id(sqlite3_vtab_cursor *base, sqlite3_int64 *id)
{
    *id = ((table_cursor *)base)->id;
    return SQLITE_OK;
}

int call_table_register(sqlite3 *database)
{
    static const sqlite3_module module = {
        .xCreate = connect_table,
        .xConnect = connect_table,
        .xBestIndex = choose_index,
        .xDisconnect = disconnect_table,
        .xDestroy = disconnect_table,
        .xOpen = open_cursor,
        .xClose = close_cursor,
        .xFilter = filter,
        .xNext = next,
        .xEof = is_at_end,
        .xColumn = give_column,
        .xRowid = give_row_id,
    };

    return sqlite3_create_module(database, "nxprof_calls", &module, NULL);
}
