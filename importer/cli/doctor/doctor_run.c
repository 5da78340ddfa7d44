/* The doctor's checks of what runs a program, records it and reads the recording. */
#include "cli/doctor/doctor.h"

#include "cli/host/kernel_source.h"
#include "cli/host/win64.h"
#include "database/database.h"
#include "database/library.h"
#include "ingest/import/import.h"
#include "support/path.h"
#include "support/system.h"

#include <string.h>

bool check_wine(examination *exam, error_info *error)
{
    return win64_describe(&exam->finding, error);
}

bool check_sqlite(examination *exam, error_info *error)
{
    const char *path = NULL;

    if (!sqlite_library_load(&path, error))
        return false;
    buffer_printf(&exam->finding, "version %s, %s", sqlite3_libversion(), path);
    return true;
}

/* Runs it without the user's profiler settings, and with one of ours unless that is NULL. */
static bool run_program(examination *exam, const char *variable, byte_buffer *said,
                        error_info *error)
{
    string_list arguments = {0}, variables = {0};
    bool ok = win64_prepare(&arguments, &variables, error);

    strings_add_owned(&arguments, path_join(exam->folder, "trial.exe"));
    environment_names("NEXUS_PROFILE_", &variables);
    if (variable)
        strings_add(&variables, variable);
    ok = ok && doctor_run_trial(&(process_options){&arguments, &variables, exam->folder, said, said,
                                                   .no_input = true},
                                error);
    strings_free(&variables);
    strings_free(&arguments);
    return ok;
}

/* Imports a folder of the examination's into a database that vanishes, and asks it one number. */
static bool count_in(examination *exam, const char *name, const char *query, int *count,
                     error_info *error)
{
    char *path = path_join(exam->folder, name);
    import_result result = {0};
    bool ok = import_path(&(import_request){.input = path, .totals_only = true, .quiet = true},
                          &result, error) &&
              database_read_number(result.database, query, count, error);

    database_close(result.database);
    free(path);
    return ok;
}

bool check_capture(examination *exam, error_info *error)
{
    byte_buffer said = {0};
    int calls = 0;
    bool ok = run_program(exam, NULL, &said, error) &&
              count_in(exam, "", "SELECT total(calls) FROM v_nxp_hotspots", &calls, error) &&
              (calls == 1 || error_set(error, "the trace does not hold its one call"));

    buffer_append_text(&exam->finding, "a profiled program ran, and its trace was read");
    buffer_free(&said);
    return ok ||
           error_hint(error, HOST_IS_WINDOWS
                                 ? "let programs run and write in the temporary folder"
                                 : "install 64-bit Wine " WIN64_WINE_INSTALL
                                   ", and if the prefix is 32-bit, set WINEPREFIX to a new folder");
}

/* Wine's files lie elsewhere in each distribution. So this has the C library's loader name every
 * program that starts, as "AT_EXECFN: PATH". */
bool check_preloader(examination *exam, error_info *error)
{
    byte_buffer said = {0};
    bool ok = HOST_IS_WINDOWS ||
              (run_program(exam, "LD_SHOW_AUXV=1", &said, error) &&
               (strstr(buffer_text(&said), "-preloader\n") ||
                error_set(error, "Wine starts without it, and so fails to start now and then")));

    buffer_append_text(&exam->finding,
                       HOST_IS_WINDOWS ? "not needed on Windows" : "Wine starts through it");
    buffer_free(&said);
    return ok || error_hint(error, "install it " WIN64_WINE_INSTALL);
}

/* `record` goes on without a sampler that fails, and warns why. */
static bool blame_sampler(const char *said, error_info *error)
{
    const char *why = strstr(said, "error: ");

    why = why ? why : strstr(said, "warning: ");
    if (!why)
        return error_set(error, "a program that waits gave no samples");
    why = strchr(why, ' ') + 1;
    return error_set(error, "%.*s", (int)strcspn(why, "\r\n"), why);
}

static void describe_source(byte_buffer *finding)
{
    error_info refusal = {0};
    bool sees_kernel = false;

    if (HOST_IS_WINDOWS)
        return;
    if (!kernel_source_check(&sees_kernel, &refusal))
        buffer_printf(finding, "; samples come from holds: %s; %s", refusal.message, refusal.hint);
    else
        buffer_printf(
            finding, "; samples come from the kernel%s",
            sees_kernel ? "" : ", whose own time is one row until kernel.perf_event_paranoid is 1");
}

bool check_sampler(examination *exam, error_info *error)
{
    static const char query[] = "SELECT count(*) FROM v_nxp_sampled_hotspots"
                                " WHERE name = 'main' AND inclusive_waiting_seconds > 0";
    string_list arguments = {0}, variables = {0};
    byte_buffer said = {0};
    int found = 0;

    strings_add_owned(&arguments, path_join(exam->bin, "nxprof"));
    strings_split(&arguments, "record -o sampled -- trial.exe wait", ' ');
    environment_names("NEXUS_PROFILE_", &variables);
    strings_add(&variables, "NEXUS_CACHE_MB=0");
    bool ok = doctor_run_trial(&(process_options){&arguments, &variables, exam->folder, &said,
                                                  &said, .no_input = true},
                               error) &&
              count_in(exam, "sampled/trial-1", query, &found, error) &&
              (found || blame_sampler(buffer_text(&said), error));

    buffer_append_text(&exam->finding, "nxctl.exe sampled the program, and unwound its stack");
    describe_source(&exam->finding);
    buffer_free(&said);
    strings_free(&variables);
    strings_free(&arguments);
    return ok || error_hint(error, "keep nxctl.exe beside nxprof, and let it open other processes");
}
