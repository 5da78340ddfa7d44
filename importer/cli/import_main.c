/* NexusProfilerImport: the command line. */
#include "database/database.h"
#include "ingest/calls/sink.h"
#include "ingest/import/import.h"
#include "support/file.h"
#include "support/options.h"
#include "support/system.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

static void print_result(const import_result *result)
{
    uint64_t traces = result->imported - result->sample_files;

    printf("run %" PRId64 ": imported %" PRIu64 " call%s from %" PRIu64 " trace%s", result->run_id,
           result->calls, plural(result->calls), traces, plural(traces));
    if (result->sample_files)
        printf(" and %" PRIu64 " sample%s from %" PRIu64 " sample file%s", result->samples,
               plural(result->samples), result->sample_files, plural(result->sample_files));
    if (result->skipped)
        printf(", skipped %" PRIu64 " with nothing new", result->skipped);
    printf("\n");
}

static bool check_request(const import_request *request, const string_list *operands,
                          error_info *error)
{
    for (size_t i = 0; i < request->symbol_folders->count; i++)
        if (!file_is_folder(request->symbol_folders->items[i]))
            return error_misuse(error, "-symbols needs a folder, and %s is not one",
                                request->symbol_folders->items[i]);
    if (operands->count > 0 && strcmp(operands->items[0], "import") != 0)
        error_misuse(error, "unknown command '%s'", operands->items[0]);
    else if (operands->count != 3 || !*operands->items[1] || !*operands->items[2])
        error_misuse(error, "expected a database, then a trace or a directory");
    else if (request->run_name && !*request->run_name)
        error_misuse(error, "-run needs a name");
    else if (request->commit_bytes > IMPORT_COMMIT_BYTES)
        error_misuse(error, "-commit-bytes can be at most %d", IMPORT_COMMIT_BYTES);
    else
        return true;
    return error_hint(error, "NexusProfilerImport import DATABASE TRACE-OR-DIRECTORY [-run NAME] "
                             "[-calls rows|packed|none]");
}

int main(int argc, char **argv)
{
    string_list symbol_folders = {0};
    import_request request = {.symbol_folders = &symbol_folders};
    bool version = false;
    int storage = -1;
    const option_spec options[] = {
        {"run", "NAME", "name the run; the default is the input's full path",
         .text = &request.run_name},
        {"calls", "rows|packed|none", "how to keep single calls (default: rows)",
         .choice = &storage},
        {"totals-only", NULL, "the same as -calls none", .flag = &request.totals_only},
        {"symbols", "DIR", "look here too for images and debug files", .list = &symbol_folders},
        {"commit-bytes", "N", "commit after every N bytes of trace",
         .count = &request.commit_bytes},
        {"cache-bytes", "N", "memory for call stacks and their totals",
         .count = &request.cache_bytes},
        {"version", NULL, "print the version", .flag = &version},
        {0}};
    const command_spec command = {
        .name = "NexusProfilerImport",
        .operands = "import DATABASE TRACE-OR-DIRECTORY",
        .summary = "Imports traces into an SQLite database. Run it again to continue.",
        .example = "NexusProfilerImport import profile.sqlite traces -run before",
        .options = options,
        .max_operands = 3,
    };
    string_list operands = {0};
    import_result result = {0};
    error_info error = {0};

    program_start(command.name, &argc, &argv);

    bool ok = options_parse(&command, argc, argv, &operands, &error);

    if (ok && version) {
        printf("NexusProfilerImport %s (schema %d, SQLite %s)\n", NXP_VERSION,
               DATABASE_SCHEMA_VERSION, sqlite3_libversion());
    } else if (ok && request.totals_only && storage >= 0 && storage != CALLS_NONE) {
        ok = error_misuse(&error, "-totals-only means -calls none, so give just one of them");
    } else if (ok && (ok = check_request(&request, &operands, &error))) {
        request.totals_only |= storage == CALLS_NONE;
        request.packed = storage == CALLS_PACKED;
        request.database = operands.items[1];
        request.input = operands.items[2];
        ok = import_path(&request, &result, &error);
        if (result.imported + result.skipped > 0)
            print_result(&result);
    }
    database_close(result.database);
    strings_free(&symbol_folders);
    strings_free(&operands);
    return program_finish(ok, &error);
}
