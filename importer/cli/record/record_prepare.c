/* What nxprof record does before the program runs.
 *
 * Each recording gets a folder that did not exist before, so no older trace can join it. */
#include "cli/record/record.h"

#include "database/database.h"
#include "image/host_path.h"
#include "ingest/manifest/manifest.h"
#include "input/query.h"
#include "support/file.h"
#include "support/path.h"
#include "support/system.h"

#include <string.h>

/* As on Windows, the current folder is tried too, and ".exe" may be left out. */
bool record_find_program(recording *record, error_info *error)
{
    const char *typed = record->words->items[0];
    string_list names = {0}, folders = {0};

    strings_add(&names, typed);
    strings_addf(&names, "%s.exe", typed);
    strings_add(&folders, "");
    if (path_name(typed) == typed)
        path_search_folders(&folders);
    for (size_t i = 0; i < folders.count * names.count && !record->program; i++) {
        const char *path = kept_path(folders.items[i / names.count], names.items[i % names.count]);

        if (file_exists(path) && !file_is_folder(path))
            record->program = path_for_system(path);
    }
    strings_free(&folders);
    strings_free(&names);
    if (record->program)
        return true;
    return error_set(error, "cannot run %s: %s", typed,
                     file_is_folder(typed) ? "it is a folder" : "there is no such program");
}

/* Opens the database now, so that a bad one fails before the program runs. */
bool record_check_database(recording *record, error_info *error)
{
    run_input input = {0};

    if (!record->database && (record->run_name || record->totals_only)) {
        error_misuse(error, "%s needs --database", record->run_name ? "--run" : "--totals-only");
        return error_hint(error, "without one, only the traces are kept");
    }
    if (!record->database)
        return true;
    if (!database_open_to_write(record->database, 0, &input.database, error))
        return false;
    for (run_query query = query_start(&input, "SELECT input_path FROM nxp_run");
         query_next(&query);)
        strings_add(&record->imported_folders, query_text(&query));
    database_close(input.database);
    return query_check(error);
}

bool record_choose_source(recording *record, error_info *error)
{
    uint64_t given = record->sample_hz;
    error_info refusal = {0};
    bool unused;

    record->sample_hz = given == RATE_NOT_GIVEN ? SAMPLER_DEFAULT_HZ : given;
    if (!given || record->source == SOURCE_HOLD ||
        (HOST_IS_WINDOWS && record->source == SOURCE_AUTO))
        return true;
    if (kernel_source_check(&unused, record->source == SOURCE_KERNEL ? error : &refusal))
        record->kernel_hz = given == RATE_NOT_GIVEN ? KERNEL_DEFAULT_HZ : given;
    else if (record->source == SOURCE_AUTO)
        note_print("sampling by holds, which give fewer samples: %s; %s", refusal.message,
                   refusal.hint);
    return record->kernel_hz || record->source == SOURCE_AUTO;
}

static bool was_imported(const recording *record)
{
    const char *path = kept_take(path_resolve(record->folder));

    return path && strings_contain(&record->imported_folders, path);
}

/* Wine reads a Linux path by Windows' rules, and so would write elsewhere, or nowhere. */
static bool check_name(const char *parent, const char *stem, error_info *error)
{
    const char *typed = kept_format("%s/%s-1", parent, stem);
    const char *path = kept_take(path_absolute(typed));
    const char *problem = strstr(path, "./") ? "drops a dot at the end of a name" : NULL;

    for (const char *c = path; *c; c++)
        if ((unsigned char)*c < ' ' || strchr("\\*?\"<>|", *c))
            problem = "allows no control character in a name, and none of \\*?\"<>|";
    if (problem) {
        error_set(error, "cannot record into %s: Windows %s", path, problem);
        error_hint(error, "choose another folder with -o");
    }
    return !problem;
}

/* Makes PARENT/PROGRAM-N, with N past every number there. */
bool record_make_folder(recording *record, error_info *error)
{
    const char *inherited = kept_take(environment_get("NEXUS_PROFILE_DIR"));
    const char *parent = record->parent            ? record->parent
                         : inherited && *inherited ? kept_take(host_path_of(inherited))
                                                   : RECORD_PARENT;
    const char *stem = kept_take(path_stem(record->program));
    bool ok = (HOST_IS_WINDOWS || check_name(parent, stem, error)) && folder_make(parent, error) &&
              folder_make_numbered(parent, stem, &record->folder, error);

    /* Skips a name that the database knows from a removed folder: the traces would join its run. */
    while (ok && was_imported(record)) {
        char *taken = record->folder;

        ok = folder_make_numbered(parent, stem, &record->folder, error);
        file_remove(taken);
        free(taken);
    }
    return ok && manifest_create(record->folder, record->program, error);
}
