/* nxprof record: runs a program, imports its traces and prints the hotspots.
 *
 * Each recording gets a folder that did not exist before, so no older trace can join it. */
#include "analysis/query.h"
#include "cli/host/win64.h"
#include "cli/nxprof/commands.h"
#include "cli/nxprof/hotspots.h"
#include "cli/nxprof/shared_options.h"
#include "database/database.h"
#include "image/image.h"
#include "ingest/import/import.h"
#include "support/file.h"
#include "support/memory.h"
#include "support/options.h"
#include "support/path.h"
#include "support/process.h"
#include "support/system.h"

#include <string.h>

#define DEFAULT_PARENT "nxprof-traces"
#define MODES "full|auto|flight"
enum { MODE_INHERITED = -1 };

typedef struct {
    const char *parent, *database, *run_name;
    bool totals_only;
    int mode;
    hotspot_view view;
    string_list words; /* the program as typed, and its arguments */
    char *program, *folder;
    string_list imported_folders; /* of the database's runs */
} recording;

/* As on Windows, the current folder is tried too, and ".exe" may be left out. */
static bool find_program(recording *record, error_info *error)
{
    const char *typed = record->words.items[0];
    string_list names = {0}, folders = {0};

    strings_add(&names, typed);
    strings_addf(&names, "%s.exe", typed);
    strings_add(&folders, "");
    if (path_name(typed) == typed)
        path_search_folders(&folders);
    for (size_t i = 0; i < folders.count * names.count && !record->program; i++) {
        char *path = path_join(folders.items[i / names.count], names.items[i % names.count]);

        if (file_exists(path) && !file_is_folder(path))
            record->program = path_for_system(path);
        free(path);
    }
    strings_free(&folders);
    strings_free(&names);
    if (record->program)
        return true;
    return error_set(error, "cannot run %s: %s", typed,
                     file_is_folder(typed) ? "it is a folder" : "there is no such program");
}

static bool is_windows_program(const char *path)
{
    char magic[2] = {0};
    error_info ignored;
    FILE *file = NULL;

    if (!file_open(path, "rb", &file, &ignored))
        return false;
    bool found = fread(magic, sizeof magic, 1, file) == 1 && memcmp(magic, "MZ", 2) == 0;
    fclose(file);
    return found || text_ends_with_nocase(path, ".exe");
}

/* A database that cannot take the run should not come to light after it. */
static bool check_database(recording *record, error_info *error)
{
    sqlite3 *database = NULL;

    if (!record->database && (record->run_name || record->totals_only)) {
        error_misuse(error, "%s needs --database", record->run_name ? "--run" : "--totals-only");
        return error_hint(error, "without one, only the traces are kept");
    }
    if (!record->database)
        return true;

    bool ok = database_open_for_import(record->database, &database, error);
    if (ok) {
        run_query query =
            query_start(&(run_input){.database = database}, "SELECT input_path FROM nxp_run");

        while (query_next(&query))
            strings_add(&record->imported_folders, query_text(&query));
        ok = query_finish(&query, error);
    }
    database_close(database);
    return ok;
}

static bool was_imported(const recording *record)
{
    char *path = path_resolve(record->folder);
    bool found = path && strings_contain(&record->imported_folders, path);

    free(path);
    return found;
}

/* Makes PARENT/PROGRAM-N, with N past every number there. */
static bool make_folder(recording *record, error_info *error)
{
    char *inherited = environment_get("NEXUS_PROFILE_DIR");
    char *parent = record->parent            ? text_copy(record->parent)
                   : inherited && *inherited ? win64_host_path(inherited)
                                             : text_copy(DEFAULT_PARENT);
    char *stem = path_stem(record->program);
    bool ok =
        folder_make(parent, error) && folder_make_numbered(parent, stem, &record->folder, error);

    /* Traces in the place of ones that the user has removed would join their run. */
    while (ok && was_imported(record)) {
        char *taken = record->folder;

        ok = folder_make_numbered(parent, stem, &record->folder, error);
        file_remove(taken);
        free(taken);
    }
    free(stem);
    free(parent);
    free(inherited);
    return ok;
}

static bool run_program(recording *record, process_result *result, error_info *error)
{
    static const char *const modes[] = {"full", "auto", "flight"};
    string_list arguments = {0}, variables = {0}, launcher = {0};
    const process_options options = {&arguments, &variables, .outlive_interrupt = true};
    bool ok = win64_prepare(&launcher, &variables, error) && make_folder(record, error);

    if (ok) {
        char *folder = path_absolute(record->folder);

        strings_addf(&variables, "NEXUS_PROFILE_DIR=%s", folder);
        free(folder);
        if (record->mode != MODE_INHERITED)
            strings_addf(&variables, "NEXUS_PROFILE_MODE=%s", modes[record->mode]);
        /* Anything else is a script or a test runner, which starts the programs itself. */
        if (is_windows_program(record->program))
            strings_add_all(&arguments, &launcher);
        strings_add(&arguments, record->program);
        for (size_t i = 1; i < record->words.count; i++)
            strings_add(&arguments, record->words.items[i]);
        ok = process_run(&options, result, error);
    }
    strings_free(&launcher);
    strings_free(&variables);
    strings_free(&arguments);
    return ok;
}

static bool variable_is(const char *name, const char *expected)
{
    char *value = environment_get(name);
    bool same = value && text_equal_nocase(value, expected);

    free(value);
    return same;
}

static bool explain_no_trace(const recording *record, error_info *error)
{
    enum { MODE_FLIGHT = 2 };
    const char *name = path_name(record->program);
    image_file image = {0};
    error_info cause = {0};
    bool readable = image_open(record->program, &image, &cause);
    bool instrumented = image.procedures.count > image.skipped_count;

    image_close(&image);
    error_set(error, "%s wrote no trace", name);
    if (readable && !instrumented)
        return error_hint(error, "it is not instrumented: compile and link it with -profile");
    if (variable_is("NEXUS_PROFILE_START", "paused"))
        return error_hint(error, "it started paused, and nothing started the capture");
    if (record->mode == MODE_FLIGHT ||
        (record->mode == MODE_INHERITED && variable_is("NEXUS_PROFILE_MODE", "flight")))
        return error_hint(error, "in flight mode, only a snapshot or a crash writes one");
    if (!readable)
        return error_hint(error, "%s", cause.message);
    return error_hint(error, "it may not have started: check for a missing DLL, or set "
                             "NEXUS_PROFILE_TRACE=1");
}

static bool print_hotspots(const recording *record, error_info *error)
{
    const import_request import = {record->folder, record->database, record->run_name,
                                   .totals_only = record->totals_only, .quiet = true};
    import_result imported = {0};
    input_request request = {.path = record->folder};
    loaded_run run = {0};
    bool ok = !record->database || import_path(&import, &imported, error);

    database_close(imported.database);
    if (record->database)
        request = (input_request){.path = record->database, .run_id = imported.run_id};
    ok = ok && run_load(&request, &run, error) && hotspots_print(&run, &record->view, error);
    run_close(&run);
    return ok;
}

static bool record_program(recording *record, error_info *error)
{
    process_result result = {0};
    bool ran = run_program(record, &result, error);
    /* Only an empty folder can be removed. */
    bool empty = !record->folder || file_remove(record->folder);

    if (!ran)
        return false;
    if (result.exit_code)
        note_print(result.exit_code < 0 ? "%s ended with code 0x%x" : "%s ended with code %u",
                   path_name(record->program), (unsigned)result.exit_code);

    bool ok = empty ? explain_no_trace(record, error) : print_hotspots(record, error);
    if (!empty)
        note_print("the traces are in %s, which `nxprof tree`, `callers` and `html` can read",
                   record->folder);
    if (ok && result.exit_code)
        return error_exit(error, result.exit_code);
    if (result.exit_code)
        error->exit_code = result.exit_code;
    return ok;
}

bool command_record(int argc, char **argv, error_info *error)
{
    recording record = {.mode = MODE_INHERITED, .view.limit = TABLE_ROWS};
    const option_spec options[] = {
        {"output|o", "FOLDER", "where each recording's folder goes (default: " DEFAULT_PARENT ")",
         .text = &record.parent},
        {"mode", MODES, "what to capture (default: full)", .choice = &record.mode},
        {"database", "FILE", "also keep the run in this database", .text = &record.database},
        {"run", "NAME", "the run's name there (default: its folder)", .text = &record.run_name},
        {"totals-only", NULL, "keep no row for each call there", .flag = &record.totals_only},
        {"sort", HOTSPOT_ORDERS, "the order of the rows (default: self)",
         .choice = &record.view.sort},
        {"limit", "N", "show N rows, or all with 0 (default: 20)", .count = &record.view.limit},
        {0}};
    const command_spec command = {
        .name = "nxprof record",
        .operands = "-- PROGRAM [ARGUMENT...]",
        .summary = "Runs a program that was built with -profile, through Wine on Linux, and lists\n"
                   "its hotspots. Ends with the program's exit code.",
        .example = "nxprof record -- app.exe input.txt\n"
                   "nxprof record --database profile.sqlite --run before -- app.exe",
        .options = options,
        .min_operands = 1,
        .max_operands = SIZE_MAX,
        .operand_ends_options = true};
    bool ok = options_parse(&command, argc, argv, &record.words, error) &&
              find_program(&record, error) && check_database(&record, error) &&
              record_program(&record, error);

    free(record.folder);
    free(record.program);
    strings_free(&record.imported_folders);
    strings_free(&record.words);
    return ok;
}
