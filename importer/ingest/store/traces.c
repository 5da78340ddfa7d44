/* Fills nxp_run, nxp_trace and nxp_import_checkpoint. */
#include "ingest/store/traces.h"

#include "ingest/read/format2.h"
#include "support/path.h"

#include <string.h>

#define NOW "strftime('%Y-%m-%dT%H:%M:%SZ', 'now')"

int64_t store_find_run(trace_store *store, const trace_names *names)
{
    return store_integer(store, "SELECT id FROM nxp_run WHERE name = ? AND input_path = ?",
                         SQL_VALUES(SQL_TEXT(names->run_name), SQL_TEXT(names->input_path)));
}

void store_read_checkpoint(trace_store *store, trace_checkpoint *checkpoint)
{
    FOR_EACH_ROW (row, store,
                  "SELECT source_offset, processed_events, observed_lost_events, has_calls, packed,"
                  " finished, interrupted, thread_state"
                  " FROM nxp_import_checkpoint JOIN nxp_trace ON id = trace_id WHERE id = ?",
                  SQL_VALUES(SQL_INT(store->trace_id))) {
        const void *state = sqlite3_column_blob(row, 7);

        checkpoint->offset = (uint64_t)sqlite3_column_int64(row, 0);
        checkpoint->events = (uint64_t)sqlite3_column_int64(row, 1);
        checkpoint->lost_events = (uint64_t)sqlite3_column_int64(row, 2);
        checkpoint->storage = !sqlite3_column_int(row, 3)  ? CALLS_NONE
                              : sqlite3_column_int(row, 4) ? CALLS_PACKED
                                                           : CALLS_AS_ROWS;
        checkpoint->finished = sqlite3_column_int(row, 5);
        checkpoint->interrupted = sqlite3_column_int(row, 6);
        buffer_append(&checkpoint->state, state, (size_t)sqlite3_column_bytes(row, 7));
    }
}

static void store_format3_header(trace_store *store, const nxp_header_record *header)
{
    static const char *const modes[] = {[NXP_MODE_FULL] = "full",
                                        [NXP_MODE_AUTO] = "auto",
                                        [NXP_MODE_FLIGHT] = "flight",
                                        [NXP_MODE_COUNT] = "count"};
    static const char *const clocks[] = {[NXP_CLOCK_TSC] = "tsc", [NXP_CLOCK_QPC] = "qpc"};
    static const char *const starts[] = {[NXP_START_LOAD] = "load", [NXP_START_MIDWAY] = "midway"};

    /* A FILETIME counts 100 ns steps from 1601, which is 11644473600 seconds before 1970. */
    store_run(store,
              "UPDATE nxp_trace SET mode = ?1, clock = ?2, start_reason = ?3,"
              " start_utc = strftime('%Y-%m-%dT%H:%M:%S', ?4 / 10000000 - 11644473600, 'unixepoch')"
              " || printf('.%07dZ', ?4 % 10000000), start_qpc = ?5, qpc_frequency = ?6,"
              " hook_cost_ticks = ?7 / 1000.0, count_cost_ticks = ?8 / 1000.0 WHERE id = ?9",
              SQL_VALUES(SQL_NAME(modes, header->mode), SQL_NAME(clocks, header->clock),
                         SQL_NAME(starts, header->start_reason), SQL_NUMBER(header->start_utc),
                         SQL_NUMBER(header->start_qpc), SQL_NUMBER(header->qpc_frequency),
                         SQL_INT(header->hook_cost_milliticks),
                         SQL_INT(header->count_cost_milliticks), SQL_INT(store->trace_id)));
    store_clock_reading(store, header->start_time, header->start_qpc);
}

int64_t store_add_run(trace_store *store, const trace_names *names)
{
    int64_t run_id = store_find_run(store, names);

    if (run_id)
        return run_id;
    return store_insert(
        store, "INSERT INTO nxp_run (name, imported_at, input_path) VALUES (?, " NOW ", ?)",
        SQL_VALUES(SQL_TEXT(names->run_name), SQL_TEXT(names->input_path)));
}

int64_t store_repeat_number(const char *path)
{
    static const char prefix[] = "repeat-";
    char *folder = path_folder(path);
    const char *name = path_name(folder);
    const char *digits = text_starts_with(name, prefix) ? name + strlen(prefix) : "";
    int64_t number = strspn(digits, "0123456789") == strlen(digits) ? strtoll(digits, NULL, 10) : 0;

    free(folder);
    return number;
}

void store_new_trace(trace_store *store, const trace_names *names, const nxp_header_record *header,
                     call_storage storage)
{
    store->trace_id = store_insert(
        store,
        "INSERT INTO nxp_trace (run_id, file_name, process_id, session_id_hex,"
        " clock_frequency, start_timestamp, format_version, abi_version, has_calls, packed,"
        " repetition) VALUES (?, ?, ?, printf('%016X', ?), ?, ?, ?, ?, ?, ?, max(?, 1))",
        SQL_VALUES(SQL_INT(store_add_run(store, names)), SQL_TEXT(names->file_name),
                   SQL_INT(header->process_id), SQL_INT(header->session_id),
                   SQL_NUMBER(header->clock_frequency), SQL_NUMBER(header->start_time),
                   SQL_INT(header->format), SQL_INT(header->abi), SQL_INT(storage != CALLS_NONE),
                   SQL_INT(storage == CALLS_PACKED),
                   SQL_INT(store_repeat_number(names->file_name))));
    if (header->format != FORMAT2)
        store_format3_header(store, header);
}

void store_continue_trace(trace_store *store, const trace_names *names)
{
    store_run(store, "DELETE FROM nxp_open_frame WHERE trace_id = ? AND reason = 'trace_end'",
              SQL_VALUES(SQL_INT(store->trace_id)));
    store_run(store, "UPDATE nxp_trace SET file_name = ? WHERE id = ?",
              SQL_VALUES(SQL_TEXT(names->file_name), SQL_INT(store->trace_id)));
}

void store_checkpoint(trace_store *store, const trace_checkpoint *checkpoint)
{
    sql_value trace = SQL_INT(store->trace_id);

    store_run(store,
              "UPDATE nxp_trace SET truncated_tail = ?2, unmatched_calls = ?3,"
              " total_lost_events = CASE WHEN complete THEN total_lost_events ELSE ?4 END,"
              " (first_timestamp, last_timestamp) = (SELECT min(first_timestamp),"
              " max(last_timestamp) FROM nxp_thread WHERE trace_id = ?1) WHERE id = ?1",
              SQL_VALUES(trace, SQL_INT(checkpoint->truncated),
                         SQL_NUMBER(checkpoint->unmatched_calls),
                         SQL_NUMBER(checkpoint->lost_events)));
    store_run(store,
              "INSERT OR REPLACE INTO nxp_import_checkpoint"
              " VALUES (?, ?, ?, ?, ?, ?, " NOW ", printf('%016X', ?), ?)",
              SQL_VALUES(trace, SQL_NUMBER(checkpoint->offset), SQL_NUMBER(checkpoint->events),
                         SQL_NUMBER(checkpoint->lost_events),
                         SQL_BLOB(buffer_text(&checkpoint->state), checkpoint->state.size),
                         SQL_INT(checkpoint->finished), SQL_INT(checkpoint->fingerprint),
                         SQL_INT(checkpoint->interrupted)));
}
