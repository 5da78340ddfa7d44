/* Imports each file of an input in turn.
 *
 * The database is opened only once a file has shown a good header, so that a wrong argument creates
 * and changes nothing. */
#include "ingest/import/import.h"

#include "database/sharing.h"
#include "ingest/calls/table.h"
#include "ingest/import/file.h"
#include "ingest/import/inputs.h"
#include "ingest/samples/samples.h"
#include "support/file.h"
#include "support/utf8.h"

#include <inttypes.h>
#include <string.h>

/* The input that fills about 8 MB of a database. A call's row is some 16 times its events. */
enum { LARGE_PACKED_BYTES = 8 << 20, LARGE_ROWS_BYTES = LARGE_PACKED_BYTES / 16 };

typedef struct {
    const import_request *request;
    import_result *result;
    trace_inputs inputs;
    char *run_name, *input_path; /* as they are stored */
    import_progress progress;
    trace_store store;
    call_storage storage;
    database_turn turn;
    log_copier *copier;
} run_import;

static void describe_trace(const run_import *run, const file_import *file, const char *path)
{
    if (file->storage == CALLS_NONE && run->storage != CALLS_NONE)
        warning_print("%s was first imported with -totals-only, so it has no rows of nxp_call; "
                      "import it under another -run to get them",
                      path);
    else if (file->storage != run->storage && run->storage != CALLS_NONE)
        note_print("%s was first imported with -calls %s, and keeps that", path,
                   file->storage == CALLS_PACKED ? "packed" : "rows");
    if (!run->request->quiet && file->match != TRACE_PART)
        warn_of_trace(file->store, path);
}

static bool import_opened(run_import *run, file_import *file, const char *path)
{
    import_result *result = run->result;
    trace_store *store = &run->store;
    bool is_samples = file->scanner.is_samples;

    if (!is_samples)
        snapshots_make_way(file);

    bool ok = is_samples ? import_samples(file) : import_trace(file);

    progress_clear(&run->progress);
    *(is_samples ? &result->samples : &result->calls) += file->added;
    result->sample_files += is_samples && ok && file->changed;
    if (ok)
        *(file->changed ? &result->imported : &result->skipped) += 1;
    if (ok && !is_samples)
        describe_trace(run, file, path);
    if (!store->failed)
        result->run_id = store_find_run(store, &file->names);
    ok = ok && !store->failed;
    result->database_failed = store->database_failed;
    store_reset(store);
    return ok;
}

static void add_recordings(run_import *run)
{
    trace_store *store = &run->store;
    sql_value run_id = SQL_INT(run->result->run_id);

    if (!run->inputs.recordings.count)
        return;
    store_begin(store);
    for (size_t i = 0; i < run->inputs.recordings.count; i++) {
        const input_recording *recording = &run->inputs.recordings.items[i];
        char *program = utf8_repaired(recording->identity.program, UTF8_WHOLE),
             *parent = utf8_repaired(recording->parent, UTF8_WHOLE);

        store_run(store, "INSERT OR IGNORE INTO nxp_recording VALUES (?, printf('%016X', ?), ?, ?)",
                  SQL_VALUES(run_id, SQL_INT(recording->identity.id), SQL_TEXT(program),
                             SQL_TEXT(parent)));
        free(parent);
        free(program);
    }
    store_commit(store);
    if (!run->request->quiet && store_integer(store, REPEATED_RECORDINGS_SQL, SQL_VALUES(run_id)))
        warning_print("the run holds several recordings of one program, and its totals are their "
                      "sum; to compare them, import each one's folder under a -run of its own");
}

/* Also after a file has failed, since the others are in the run. */
static bool finish_run(run_import *run)
{
    import_result *result = run->result;
    trace_store *store = &run->store;

    if (!result->run_id || result->database_failed)
        return true;
    add_recordings(run);
    if (samples_join(store, result->run_id, run->request->symbol_folders) && !run->request->quiet)
        warn_of_samples(store, result->run_id);
    result->database_failed = store->failed;
    store_reset(store);
    return !result->database_failed;
}

static bool open_database(run_import *run, error_info *error)
{
    import_result *result = run->result;
    const char *path = run->request->database;
    uint64_t large = run->storage == CALLS_AS_ROWS ? LARGE_ROWS_BYTES : LARGE_PACKED_BYTES;
    unsigned hints = (run->request->scratch ? DATABASE_SCRATCH : 0) |
                     (run->storage != CALLS_NONE && run->inputs.bytes > large ? DATABASE_LARGE : 0);

    if (result->database)
        return true;
    /* With no other reader, there is nobody to make way for. */
    run->store.shared = !path || run->request->scratch;
    result->database_failed =
        !database_open_to_write(path, hints, &result->database, error) ||
        (!run->store.shared && !database_take_turn(result->database, &run->turn, error)) ||
        (call_table_register(result->database) != SQLITE_OK &&
         !database_fail(result->database, error));
    run->store.database = result->database;
    if (!result->database_failed && !run->store.shared)
        run->copier = log_copier_start(result->database);
    return !result->database_failed;
}

/* By its extension, or else by how it starts. */
static bool is_sample_file(const char *path)
{
    char start[sizeof(nxp_envelope) + sizeof NXP_SAMPLE_MAGIC] = "";

    file_read_start(path, start, sizeof start - 1);
    return text_ends_with_nocase(path, NXP_SAMPLE_EXTENSION) ||
           strcmp(start + sizeof(nxp_envelope), NXP_SAMPLE_MAGIC) == 0;
}

static bool import_file(run_import *run, const char *path, error_info *error)
{
    file_info info;
    FILE *stream = NULL;

    if (!file_stat(path, &info, error))
        return false;
    if (!info.is_regular)
        return error_set(error, "%s is not a regular file", path);
    if (!file_open(path, "rb", &stream, error))
        return false;

    char *file_name = utf8_repaired(path, UTF8_WHOLE);
    file_import file = {{run->run_name, run->input_path, file_name},
                        &run->store,
                        &run->progress,
                        run->request->commit_bytes,
                        run->request->cache_bytes,
                        .storage = run->storage};
    bool ok = scanner_open(&file.scanner, stream, info.size, is_sample_file(path), error) &&
              open_database(run, error) && import_opened(run, &file, path);

    scanner_close(&file.scanner);
    free(file_name);
    if (!ok && database_is_sqlite(path))
        error_hint(error, "it is a database: name the database first, then the traces");
    return ok || (!run->result->database_failed && error_prefix(error, "%s", path));
}

/* The import goes on, so the error is printed here. */
static void report(const run_import *run, const error_info *error)
{
    if (run->request->failures)
        *ARRAY_PUSH(run->request->failures) = *error;
    else
        error_report(error);
}

static bool import_files(run_import *run, error_info *error)
{
    const trace_inputs *inputs = &run->inputs;
    import_result *result = run->result;

    result->failed = inputs->failures.count;
    progress_start(&run->progress, inputs->bytes);
    for (size_t i = 0; i < inputs->files.count; i++) {
        if (import_file(run, inputs->files.items[i], error))
            continue;
        result->failed++;
        if (!inputs->is_folder || result->database_failed)
            return false;
        report(run, error);
        *error = (error_info){0};
    }
    return result->failed == 0 ||
           error_set(error, "%" PRIu64 " of %" PRIu64 " files could not be imported",
                     result->failed, inputs->files.count + inputs->failures.count);
}

bool import_path(const import_request *request, import_result *result, error_info *error)
{
    run_import run = {.request = request, .result = result, .store.error = error};
    bool ok = false;

    *result = (import_result){0};
    run.storage = request->totals_only ? CALLS_NONE
                  : request->packed    ? CALLS_PACKED
                                       : CALLS_AS_ROWS;

    bool found = inputs_find(request->input, &run.inputs, error);

    for (size_t i = 0; i < run.inputs.failures.count; i++)
        report(&run, &run.inputs.failures.items[i]);
    if (!found)
        goto done;
    if (request->latest_only)
        inputs_keep_latest(&run.inputs);
    snapshots_sort(&run.inputs.files);
    run.input_path = utf8_repaired(run.inputs.path, UTF8_WHOLE);
    run.run_name =
        utf8_repaired(request->run_name ? request->run_name : run.inputs.path, UTF8_WHOLE);
    ok = import_files(&run, error);
    ok = finish_run(&run) && ok;
done:
    store_close(&run.store);
    log_copier_stop(run.copier);
    if (run.turn.lock && run.store.shared)
        database_unshare(result->database);
    database_end_turn(&run.turn);
    free(run.run_name);
    free(run.input_path);
    inputs_free(&run.inputs);
    return ok;
}

bool import_names(sqlite3 *database, int64_t run_id, const string_list *symbol_folders,
                  error_info *error)
{
    trace_store store = {database, error, .shared = true};
    bool ok = samples_join(&store, run_id, symbol_folders);

    store_reset(&store);
    store_close(&store);
    return ok;
}
