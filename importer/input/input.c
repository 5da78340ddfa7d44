/* Tells databases from traces by their contents, and picks the run and the threads. */
#include "input/input.h"

#include "database/database.h"
#include "ingest/calls/table.h"
#include "ingest/import/import.h"
#include "input/cache.h"
#include "input/query.h"
#include "input/window.h"
#include "support/buffer.h"
#include "support/file.h"
#include "support/glob.h"
#include "support/memory.h"
#include "support/path.h"

#include "axis.sql.h"
#include "runs.sql.h"
#include "threads.sql.h"

#include <inttypes.h>

enum { MOST_LISTED = 8 };

string_list input_symbol_folders;
static uint64_t unreadable_files; /* of all inputs */

static void list_choice(byte_buffer *list, size_t index, int64_t id, const char *name)
{
    if (index < MOST_LISTED)
        buffer_printf(list, *name ? "%s%" PRId64 " '%s'" : "%s%" PRId64 "%s", index ? ", " : "", id,
                      name);
    else if (index == MOST_LISTED)
        buffer_append_text(list, " and more");
}

/* The query gives the newest run first, and says how well each one matches. */
static bool choose_run(run_input *input, const input_request *request, error_info *error)
{
    const char *wanted = request->run;
    char *full_path = wanted ? path_absolute(wanted) : NULL;
    run_query query = query_start(input, runs_sql);
    byte_buffer list = {0};
    size_t matches = 0;
    int64_t best = 0;

    query_bind_text(&query, ":wanted", wanted);
    query_bind_text(&query, ":full_path", full_path);
    while (query_next(&query)) {
        int64_t id = query_integer(&query);
        const char *name = query_text(&query);
        int64_t match = query_integer(&query);

        list_choice(&list, input->runs++, id, name);
        if (match > best) {
            best = match;
            matches = 0;
            input->run_id = id;
            free(input->run_name);
            input->run_name = text_copy(name);
        }
        matches += match && match == best;
    }

    bool ok = query_check(error);
    if (ok && input->runs == 0) {
        ok = error_set(error, "%s holds no run", input->path);
        error_hint(error, "add one with `NexusProfilerImport import`");
    } else if (ok && wanted && matches != 1) {
        ok = error_set(error, "%s has %s run named '%s'", input->path,
                       matches ? "more than one" : "no", wanted);
        error_hint(error, "give the id or the name of one of these: %s", buffer_text(&list));
    } else if (ok && matches > 1 && !request->all_runs) {
        note_print("%s has %zu runs, and this is the latest, '%s'; --run picks another",
                   input->path, input->runs, input->run_name);
    }
    buffer_free(&list);
    free(full_path);
    return ok;
}

/* thread_is_chosen(:thread, system_thread_id, thread_name), for the queries. */
static void thread_is_chosen(sqlite3_context *context, int count, sqlite3_value **values)
{
    const char *pattern = (const char *)sqlite3_value_text(values[0]);
    bool chosen = !pattern;

    for (int i = 1; i < count && !chosen; i++) {
        const char *text = (const char *)sqlite3_value_text(values[i]);

        chosen = text && glob_match(pattern, text);
    }
    sqlite3_result_int(context, chosen);
}

static bool check_thread(const run_input *input, error_info *error)
{
    run_query query = query_start(input, threads_sql);
    byte_buffer list = {0};
    bool found = false;

    for (size_t i = 0; query_next(&query); i++) {
        int64_t id = query_integer(&query);

        list_choice(&list, i, id, query_text(&query));
        found |= query_integer(&query) != 0;
    }

    bool ok = query_check(error);
    if (ok && !found) {
        ok = error_set(error, "no thread has the id or name '%s'", input->thread);
        error_hint(error, "the threads, busiest first: %s", list.size ? list.data : "none");
    }
    buffer_free(&list);
    return ok;
}

static bool open_cached(const trace_inputs *files, run_input *input)
{
    error_list failures = {0};

    input->database = cache_open(files, &input_symbol_folders, &failures);
    input->unreadable_files = failures.count;
    FOR_EACH (const error_info, failure, &failures)
        error_report(failure);
    ARRAY_FREE(&failures);
    return input->database != NULL;
}

static void note_latest(const trace_inputs *files, run_input *input)
{
    byte_buffer kept = {0};

    for (size_t i = 0; i < files->recordings.count && i < MOST_LISTED; i++)
        buffer_printf(&kept, "%s%s", i ? ", " : "", path_name(files->recordings.items[i].path));
    note_print("%s holds %zu recordings, and this is only the latest of each program (%s%s); give "
               "another's folder to read that",
               input->path, files->recordings.count + files->earlier_recordings, buffer_text(&kept),
               files->recordings.count > MOST_LISTED ? " and more" : "");
    input->has_repeated_recordings = true;
    buffer_free(&kept);
}

static bool open_traces(const input_request *request, run_input *input, error_info *error)
{
    const import_request import = {.input = request->path,
                                   .totals_only =
                                       !request->needs_calls && !request->from && !request->to,
                                   .packed = true,
                                   .latest_only = true,
                                   .quiet = true,
                                   .symbol_folders = &input_symbol_folders};
    import_result result = {0};
    trace_inputs files = {0};
    error_info failure = {0};
    file_info info;

    if (!file_stat(request->path, &info, error))
        return false;
    if (request->run) {
        error_misuse(error, "%s is not a database, so it has no runs to pick from", request->path);
        return error_hint(error, "leave out --run");
    }
    if (inputs_find(request->path, &files, &failure)) {
        inputs_keep_latest(&files);
        if (files.earlier_recordings)
            note_latest(&files, input);
        open_cached(&files, input);
    }
    inputs_free(&files);
    if (input->database)
        return true;
    failure = (error_info){0};

    bool ok = import_path(&import, &result, &failure);
    input->database = result.database;
    input->unreadable_files = result.failed;
    if (ok || (result.imported && !result.database_failed))
        return true;
    *error = failure;
    return false;
}

/* Each repetition of a recording has a folder of its own. */
#define UNEVEN_RECORDINGS_SQL                                                                      \
    "SELECT 1 FROM (SELECT count(DISTINCT rtrim(file_name, replace(replace(file_name, '/', ''), "  \
    "'\\', ''))) AS folders"                                                                       \
    " FROM (SELECT repetition, file_name FROM nxp_trace WHERE run_id = :run"                       \
    " UNION ALL SELECT repetition, file_name FROM nxp_sample_file WHERE run_id = :run)"            \
    " GROUP BY repetition) GROUP BY NULL HAVING min(folders) < max(folders)"

static void note_sum(run_input *input)
{
    const char *sql = "SELECT count(*), (" REPEATED_RECORDINGS_SQL ")"
                      " FROM nxp_recording WHERE run_id = :run GROUP BY run_id HAVING count(*) > 1";

    for (run_query query = query_start(input, sql); query_next(&query);) {
        note_print("the figures of %s are the sum of %" PRId64 " recordings", input->path,
                   query_integer(&query));
        input->has_repeated_recordings |= query_integer(&query) > 0;
        input->has_uneven_recordings = query_has_row(input, UNEVEN_RECORDINGS_SQL);
        if (input->has_uneven_recordings)
            warning_print("the recordings differ in --repeat, so the figures for one run are too "
                          "low for those with fewer");
    }
}

/* The user's database is never changed, so further names go into a copy. */
static bool open_database(run_input *input, bool *is_copy, error_info *error)
{
    if (!database_open(input->path, &input->database, error))
        return false;
    *is_copy =
        input_symbol_folders.count && cache_lacks_images(input->database, &input_symbol_folders);
    if (!*is_copy)
        return true;

    sqlite3 *original = input->database;
    bool ok = database_copy(original, &input->database, error);

    database_close(original);
    return ok;
}

static bool add_names(const run_input *input, error_info *error)
{
    return database_execute(input->database, "COMMIT", error) &&
           import_names(input->database, input->run_id, &input_symbol_folders, error) &&
           database_execute(input->database, "BEGIN", error);
}

static bool check_symbol_folders(error_info *error)
{
    for (size_t i = 0; i < input_symbol_folders.count; i++)
        if (!file_is_folder(input_symbol_folders.items[i]))
            return error_misuse(error, "--symbols needs a folder, and %s is not one",
                                input_symbol_folders.items[i]);
    return true;
}

bool input_open(const input_request *request, run_input *input, error_info *error)
{
    bool is_copy = false;

    *input =
        (run_input){.path = request->path, .run_id = request->run_id, .thread = request->thread};
    if (!window_parse(request, input, error) || !check_symbol_folders(error) ||
        !(database_is_sqlite(request->path) ? open_database(input, &is_copy, error)
                                            : open_traces(request, input, error)))
        return false;
    unreadable_files += input->unreadable_files;
    if (call_table_register(input->database) != SQLITE_OK ||
        sqlite3_create_function(input->database, "thread_is_chosen", 3,
                                SQLITE_UTF8 | SQLITE_DETERMINISTIC, NULL, thread_is_chosen, NULL,
                                NULL) != SQLITE_OK)
        return database_fail(input->database, error);
    /* One transaction, so that an import in between cannot make two queries disagree. */
    if (!database_execute(input->database, axis_sql, error) ||
        !database_execute(input->database, "BEGIN", error) || !choose_run(input, request, error) ||
        (is_copy && !add_names(input, error)))
        return false;
    note_sum(input);
    return (!input->thread || check_thread(input, error)) &&
           ((!request->from && !request->to) || window_apply(input, error)) && query_check(error);
}

void input_close(run_input *input)
{
    database_close(input->database);
    free(input->run_name);
    *input = (run_input){0};
}

bool input_check_all_read(error_info *error)
{
    return !unreadable_files ||
           error_set(error, "the result is incomplete: %" PRIu64 " file%s could not be read",
                     unreadable_files, unreadable_files == 1 ? "" : "s");
}
