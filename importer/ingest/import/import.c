/* Imports each file of an input in turn.
 *
 * The database is opened only once a file has shown a good header, so that a wrong argument creates
 * and changes nothing. */
#include "ingest/import/import.h"

#include "ingest/import/inputs.h"
#include "ingest/import/trace.h"
#include "ingest/import/warnings.h"
#include "ingest/samples/samples.h"
#include "support/file.h"
#include "support/utf8.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    const import_request *request;
    import_result *result;
    trace_inputs inputs;
    char *run_name, *input_path; /* as they are stored */
    import_progress progress;
    trace_store *store;
} run_import;

static char *storable(const char *text)
{
    byte_buffer repaired = {0};

    utf8_append_repaired(&repaired, text, strlen(text));
    return buffer_take(&repaired);
}

static void warn_of_namesake(const char *path)
{
    warning_print("%s is a different file from the one imported under that name, and the run now "
                  "holds both; -run NAME keeps captures apart",
                  path);
}

static void describe(const run_import *run, trace_store *store, const char *path,
                     const trace_outcome *outcome)
{
    if (outcome->match == TRACE_NAMESAKE)
        warn_of_namesake(path);
    if (!outcome->has_calls && !run->request->totals_only)
        warning_print("%s was first imported with -totals-only, so it has no rows of nxp_call; "
                      "import it under another -run to get them",
                      path);
    if (!run->request->quiet)
        warnings_print(store, path);
}

static bool import_scanned(run_import *run, const char *path, trace_scanner *scanner,
                           error_info *error)
{
    import_result *result = run->result;
    trace_store *store = run->store;
    char *file_name = storable(path);
    trace_request request = {
        .names = {run->run_name, run->input_path, file_name},
        .scanner = scanner,
        .store = store,
        .progress = &run->progress,
        .totals_only = run->request->totals_only,
        .commit_bytes = run->request->commit_bytes,
        .cache_bytes = run->request->cache_bytes,
    };
    trace_outcome outcome;

    store->database = result->database;
    store->error = error;

    bool ok = import_trace(&request, &outcome);

    progress_clear(&run->progress);
    result->calls += outcome.calls;
    if (ok) {
        *(outcome.changed ? &result->imported : &result->skipped) += 1;
        describe(run, store, path, &outcome);
    }
    if (!store->failed)
        result->run_id = store_find_run(store, &request.names);
    ok = ok && !store->failed;
    result->database_failed = store->database_failed;
    store_reset(store);
    free(file_name);
    return ok;
}

static bool import_samples(run_import *run, const char *path, sample_file *file, error_info *error)
{
    import_result *result = run->result;
    trace_store *store = run->store;
    char *file_name = storable(path);
    sample_request request = {{run->run_name, run->input_path, file_name},
                              file,
                              store,
                              &run->progress,
                              run->request->commit_bytes};
    sample_outcome outcome;

    store->database = result->database;
    store->error = error;

    bool ok = samples_import(&request, &outcome);

    progress_clear(&run->progress);
    result->samples += outcome.samples;
    result->sample_files += ok && outcome.changed;
    if (ok)
        *(outcome.changed ? &result->imported : &result->skipped) += 1;
    if (ok && outcome.is_namesake)
        warn_of_namesake(path);
    if (!store->failed)
        result->run_id = store_find_run(store, &request.names);
    result->database_failed = store->database_failed;
    store_reset(store);
    free(file_name);
    return ok;
}

/* Also after a file has failed, since the others are in the run. */
static bool join_samples(run_import *run, error_info *error)
{
    import_result *result = run->result;
    trace_store *store = run->store;

    if (!result->run_id || result->database_failed)
        return true;
    store->error = error;
    if (samples_join(store, result->run_id, run->request->symbol_folders) && !run->request->quiet)
        samples_warn(store, result->run_id);
    result->database_failed = store->failed;
    store_reset(store);
    return !result->database_failed;
}

static bool open_database(run_import *run, error_info *error)
{
    import_result *result = run->result;

    if (!result->database)
        result->database_failed =
            !database_open_for_import(run->request->database, &result->database, error);
    return !result->database_failed;
}

static bool import_file(run_import *run, const char *path, error_info *error)
{
    trace_scanner scanner = {0};
    sample_file samples = {0};
    file_info info;
    FILE *file = NULL;

    if (!file_stat(path, &info, error))
        return false;
    if (!info.is_regular)
        return error_set(error, "%s is not a regular file", path);
    if (!file_open(path, "rb", &file, error))
        return false;

    bool ok = samples_is_file(path)
                  ? samples_open(&samples, file, info.size, error) && open_database(run, error) &&
                        import_samples(run, path, &samples, error)
                  : scanner_open(&scanner, file, info.size, error) && open_database(run, error) &&
                        import_scanned(run, path, &scanner, error);

    samples_close(&samples);
    scanner_close(&scanner);
    fclose(file);
    if (!ok && database_is_sqlite(path))
        error_hint(error, "it is a database: name the database first, then the traces");
    return ok || (!run->result->database_failed && error_prefix(error, "%s", path));
}

static bool import_files(run_import *run, error_info *error)
{
    const trace_inputs *inputs = &run->inputs;
    import_result *result = run->result;

    result->failed = inputs->unreadable;
    progress_start(&run->progress, inputs->bytes);
    for (size_t i = 0; i < inputs->files.count; i++) {
        if (import_file(run, inputs->files.items[i], error))
            continue;
        result->failed++;
        if (!inputs->is_folder || result->database_failed)
            return false;
        error_report(error);
        *error = (error_info){0};
    }
    return result->failed == 0 ||
           error_set(error, "%" PRIu64 " of %" PRIu64 " files could not be imported",
                     result->failed, inputs->files.count + inputs->unreadable);
}

bool import_path(const import_request *request, import_result *result, error_info *error)
{
    run_import run = {.request = request, .result = result};
    bool ok = false;

    *result = (import_result){0};
    run.store = memory_alloc(1, sizeof *run.store);
    if (!inputs_find(request->input, &run.inputs, error))
        goto done;
    run.input_path = storable(run.inputs.path);
    run.run_name = storable(request->run_name ? request->run_name : run.inputs.path);
    ok = import_files(&run, error);
    ok = join_samples(&run, error) && ok;
done:
    store_close(run.store);
    free(run.store);
    free(run.run_name);
    free(run.input_path);
    inputs_free(&run.inputs);
    return ok;
}
