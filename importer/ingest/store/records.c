/* Modules, procedures, threads, gaps and the like, one row at a time. */
#include "ingest/store/records.h"

#include "support/path.h"

bool store_module(trace_store *store, const trace_record *record)
{
    const nxp_module_record *module = &record->module;

    return store_run(store,
                     "INSERT OR IGNORE INTO nxp_module (trace_id, source_module_id, flags,"
                     " build_id_hex, load_address_hex, load_timestamp, image_path, name)"
                     " VALUES (?, ?, ?, printf('%016X', ?), printf('%016X', ?), ?, ?, ?)",
                     SQL_VALUES(SQL_INT(store->trace_id), SQL_INT(module->module),
                                SQL_INT(module->flags), SQL_INT(module->build_id),
                                SQL_INT(module->load_address), SQL_NUMBER(module->time),
                                SQL_TEXT(record->text[0]), SQL_TEXT(path_name(record->text[0]))));
}

bool store_text(trace_store *store, uint32_t id, const char *text)
{
    return store_run(store, "INSERT OR IGNORE INTO nxp_text VALUES (NULL, ?, ?, ?)",
                     SQL_VALUES(SQL_INT(store->trace_id), SQL_INT(id), SQL_TEXT(text)));
}

void store_unload(trace_store *store, const nxp_unload_record *unload)
{
    store_run(store,
              "UPDATE nxp_module SET unload_flags = ?, unload_timestamp = ?"
              " WHERE trace_id = ? AND source_module_id = ?",
              SQL_VALUES(SQL_INT(unload->flags), SQL_NUMBER(unload->time), SQL_INT(store->trace_id),
                         SQL_INT(unload->module)));
}

static sql_value distance(uint64_t from, uint64_t to)
{
    return to >= from && to - from <= UINT32_MAX ? SQL_INT(to - from) : SQL_NULL;
}

static sql_value relative_address(trace_store *store, const nxp_procedure_record *procedure)
{
    sqlite3_stmt *query = store_query(
        store,
        "SELECT load_address_hex FROM nxp_module WHERE trace_id = ? AND source_module_id = ?",
        SQL_VALUES(SQL_INT(store->trace_id), SQL_INT(procedure->module)));
    sql_value rva = query ? distance(column_hex(query, 0), procedure->code_start) : SQL_NULL;

    sqlite3_reset(query);
    return rva;
}

#define PROCEDURE_FIELDS                                                                           \
    "source_module_id, flags, stable_id_hex, code_start_hex, code_end_hex, source_line,"           \
    " source_column, name, unit_name, source_file, linkage_name, code_rva, code_size, defined"
#define PROCEDURE_VALUES                                                                           \
    "?3, ?4, printf('%016X', ?5), printf('%016X', ?6), printf('%016X', ?7), ?8, ?9, ?10, ?11,"     \
    " ?12, ?13, ?14, ?15, 1"

bool store_procedure(trace_store *store, const trace_record *record)
{
    const nxp_procedure_record *procedure = &record->procedure;

    return store_run(
        store,
        "INSERT INTO nxp_procedure (trace_id, source_procedure_id, " PROCEDURE_FIELDS ")"
        " VALUES (?1, ?2, " PROCEDURE_VALUES ") ON CONFLICT (trace_id, source_procedure_id)"
        " DO UPDATE SET (" PROCEDURE_FIELDS ") = (" PROCEDURE_VALUES ") WHERE NOT defined",
        SQL_VALUES(SQL_INT(store->trace_id), SQL_INT(procedure->procedure),
                   SQL_INT(procedure->module), SQL_INT(procedure->flags),
                   SQL_INT(procedure->stable_id), SQL_INT(procedure->code_start),
                   SQL_INT(procedure->code_end), SQL_INT(procedure->line),
                   SQL_INT(procedure->column), SQL_TEXT(record->text[TEXT_NAME]),
                   SQL_TEXT(record->text[TEXT_UNIT]), SQL_TEXT(record->text[TEXT_SOURCE_FILE]),
                   SQL_TEXT(record->text[TEXT_LINKAGE_NAME]), relative_address(store, procedure),
                   distance(procedure->code_start, procedure->code_end)));
}

bool store_stand_in_procedure(trace_store *store, uint32_t source_id)
{
    /* Nothing says that it is the same as another trace's, so its stable id is this trace's own. */
    uint64_t stable_id = nxp_hash((uint64_t)store->trace_id, &source_id, sizeof source_id);

    return store_run(
        store,
        "INSERT OR IGNORE INTO nxp_procedure (trace_id, source_procedure_id, " PROCEDURE_FIELDS ")"
        " VALUES (?1, ?2, 0, 0, printf('%016X', ?3), printf('%016X', 0), printf('%016X', 0), 0, 0,"
        " printf('(unknown procedure %d)', ?2), '', '', NULL, NULL, NULL, 0)",
        SQL_VALUES(SQL_INT(store->trace_id), SQL_INT(source_id), SQL_INT(stable_id)));
}

char *store_procedure_name(trace_store *store, uint32_t source_id)
{
    sqlite3_stmt *row = store_query(
        store, "SELECT name FROM nxp_procedure WHERE trace_id = ? AND source_procedure_id = ?",
        SQL_VALUES(SQL_INT(store->trace_id), SQL_INT(source_id)));
    char *name = text_copy(row ? column_text(row, 0) : "");

    sqlite3_reset(row);
    return name;
}

int64_t store_system_thread_id(trace_store *store, uint32_t source_id)
{
    return store_integer(
        store,
        "SELECT system_thread_id FROM nxp_thread WHERE trace_id = ? AND source_thread_id = ?",
        SQL_VALUES(SQL_INT(store->trace_id), SQL_INT(source_id)));
}

int64_t store_new_thread(trace_store *store, uint32_t source_id)
{
    return store_insert(store,
                        "INSERT INTO nxp_thread (trace_id, source_thread_id, flags, name)"
                        " VALUES (?, ?, 0, '')",
                        SQL_VALUES(SQL_INT(store->trace_id), SQL_INT(source_id)));
}

void store_thread_definition(trace_store *store, int64_t thread_id, const trace_record *record)
{
    store_run(store,
              "UPDATE nxp_thread SET flags = ?, start_timestamp = ?, name = ?, system_thread_id = ?"
              " WHERE id = ?",
              SQL_VALUES(SQL_INT(record->format2_flags), SQL_NUMBER(record->thread.time),
                         SQL_TEXT(record->text[0]), SQL_INT(record->thread.system_id),
                         SQL_INT(thread_id)));
}

void store_thread_name(trace_store *store, int64_t thread_id, const char *name)
{
    store_run(store, "UPDATE nxp_thread SET name = ? WHERE id = ?",
              SQL_VALUES(SQL_TEXT(name), SQL_INT(thread_id)));
}

void store_thread_activity(trace_store *store, int64_t thread_id, const thread_activity *activity,
                           bool ended)
{
    store_run(store,
              "UPDATE nxp_thread SET first_timestamp = ?, last_timestamp = ?, fiber = ?,"
              " stall_count = ?, stall_ticks = ?, lost_events = ?, ended = ? WHERE id = ?",
              SQL_VALUES(activity->seen ? SQL_NUMBER(activity->first_time) : SQL_NULL,
                         activity->seen ? SQL_NUMBER(activity->last_time) : SQL_NULL,
                         activity->first_fiber ? SQL_NUMBER(activity->first_fiber - 1) : SQL_NULL,
                         SQL_NUMBER(activity->stall_count), SQL_NUMBER(activity->stall_ticks),
                         SQL_NUMBER(activity->lost_events), SQL_INT(ended), SQL_INT(thread_id)));
}

void store_gap(trace_store *store, const nxp_gap_record *gap, uint32_t format2_flags)
{
    static const char *const reasons[] = {
        [NXP_GAP_STALLED] = "stalled",           [NXP_GAP_DISCARDED] = "discarded",
        [NXP_GAP_WRITE_FAILED] = "write_failed", [NXP_GAP_NO_MEMORY] = "no_memory",
        [NXP_GAP_UNKNOWN_SITE] = "unknown_site", [NXP_GAP_REENTERED] = "reentered",
    };

    store_run(store,
              "INSERT INTO nxp_trace_gap (trace_id, source_thread_id, flags, sequence,"
              " lost_event_count, timestamp, reason) VALUES (?, ?, ?, ?, ?, ?, ?)",
              SQL_VALUES(SQL_INT(store->trace_id), SQL_INT(gap->thread), SQL_INT(format2_flags),
                         SQL_NUMBER(gap->sequence), SQL_NUMBER(gap->lost_events),
                         SQL_NUMBER(gap->time), SQL_NAME(reasons, gap->reason)));
}

void store_counting(trace_store *store, const trace_record *record)
{
    const nxp_counting_record *counting = &record->counting;
    byte_cursor flags = record->rest;

    store_run(store,
              "INSERT INTO nxp_counting_switch (trace_id, source_procedure_id, timestamp,"
              " marks_calls) VALUES (?, ?, ?, ?)",
              SQL_VALUES(SQL_INT(store->trace_id), SQL_INT(counting->procedure),
                         SQL_NUMBER(counting->time),
                         SQL_INT(cursor_u8(&flags) & NXP_COUNTING_MARKS_CALLS)));
}

void store_exception(trace_store *store, const nxp_exception_record *exception)
{
    store_run(store,
              "INSERT INTO nxp_exception (trace_id, system_thread_id, code, address_hex, timestamp)"
              " VALUES (?, ?, ?, printf('%016X', ?), ?)",
              SQL_VALUES(SQL_INT(store->trace_id), SQL_INT(exception->system_thread_id),
                         SQL_INT(exception->code), SQL_INT(exception->address),
                         SQL_NUMBER(exception->time)));
}

void store_end(trace_store *store, const nxp_end_record *end, bool has_reason)
{
    static const char *const reasons[] = {
        [NXP_END_STOP] = "stop",         [NXP_END_EXIT] = "exit",   [NXP_END_UNLOAD] = "unload",
        [NXP_END_SNAPSHOT] = "snapshot", [NXP_END_CRASH] = "crash",
    };

    store_run(store,
              "UPDATE nxp_trace SET complete = 1, end_timestamp = ?, total_lost_events = ?,"
              " end_reason = ? WHERE id = ?",
              SQL_VALUES(SQL_NUMBER(end->time), SQL_NUMBER(end->lost_events),
                         has_reason ? SQL_NAME(reasons, end->reason) : SQL_NULL,
                         SQL_INT(store->trace_id)));
}
