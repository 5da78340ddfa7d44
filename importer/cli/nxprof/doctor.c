/* nxprof doctor: builds, runs and imports a tiny program a step at a time, so that a failure names
 * the one part to mend. A check whose ground has failed is skipped. */
#include "analysis/run.h"
#include "cli/host/win64.h"
#include "cli/nxprof/commands.h"
#include "database/library.h"
#include "image/verify.h"
#include "output/text/style.h"
#include "output/text/units.h"
#include "support/file.h"
#include "support/memory.h"
#include "support/options.h"
#include "support/path.h"
#include "support/process.h"
#include "support/system.h"

#include <string.h>

typedef struct {
    char *driver, *folder; /* nxcc, and where the trial files go */
    byte_buffer probe;     /* what `nxcc -profile-probe` printed */
    error_info probe_error;
    byte_buffer finding; /* of the check that is running */
} examination;

static const char bare_source[] = "void __main(void) {}\n"
                                  "int main(void) { return 0; }\n"
                                  "int mainCRTStartup(void) { return 0; }\n";
static const char trial_source[] = "#include <stdio.h>\n"
                                   "#include <windows.h>\n"
                                   "int main(void) { return 0; }\n";

/* Appends what follows `label`, up to the end of that line. */
static bool append_after(byte_buffer *out, const char *text, const char *label)
{
    const char *found = strstr(text, label);

    if (found)
        buffer_append(out, found + strlen(label), strcspn(found + strlen(label), "\r\n"));
    return found != NULL;
}

static bool run_trial(const process_options *options, error_info *error)
{
    process_result result;
    byte_buffer cause = {0}, hint = {0};

    if (!process_run(options, &result, error))
        return false;
    if (result.exit_code == 0)
        return true;

    const char *said = buffer_text(options->errors);
    if (!append_after(&cause, said, "error: ") && !append_after(&cause, said, "err:"))
        buffer_printf(&cause, "%s ended with code %d", path_name(options->arguments->items[0]),
                      result.exit_code);
    append_after(&hint, said, "hint: ");
    error_set(error, "%s", buffer_text(&cause));
    error_hint(error, "%s", buffer_text(&hint));
    buffer_free(&hint);
    buffer_free(&cause);
    return false;
}

/* `words` are separated by spaces. */
static bool run_driver(examination *exam, const char *words, byte_buffer *output, error_info *error)
{
    string_list arguments = {0};
    byte_buffer said = {0};

    strings_add(&arguments, exam->driver);
    strings_split(&arguments, words, ' ');
    bool ok = run_trial(&(process_options){&arguments, .folder = exam->folder,
                                           .output = output ? output : &said, .errors = &said,
                                           .no_input = true},
                        error);
    buffer_free(&said);
    strings_free(&arguments);
    return ok;
}

static bool write_source(examination *exam, const char *name, const char *text, error_info *error)
{
    char *path = path_join(exam->folder, name);
    bool ok = file_write(path, text, strlen(text), error);

    free(path);
    return ok;
}

static bool append_probed(examination *exam, const char *before, const char *label)
{
    if (!strstr(buffer_text(&exam->probe), label))
        return false;
    buffer_append_text(&exam->finding, before);
    return append_after(&exam->finding, exam->probe.data, label);
}

/* The probe fails alike for a Clang that will not do and for a missing route. Only the first is
 * Clang's fault, and then the driver advises another Clang. */
static bool check_clang(examination *exam, error_info *error)
{
    bool ok = run_driver(exam, "-profile-probe", &exam->probe, &exam->probe_error);

    *error = exam->probe_error;
    if (!ok && !*error->hint)
        error_hint(error, "keep nxcc beside nxprof, as they were installed");
    return append_probed(exam, "version ", "\nclang_version=") &&
           append_probed(exam, " at ", "\nclang=") && !strstr(error->hint, "NEXUS_CLANG");
}

static bool check_route(examination *exam, error_info *error)
{
    *error = exam->probe_error;
    if (!append_probed(exam, "", "\nroute="))
        return false;
    if (!append_probed(exam, ", with ", "\nplugin="))
        append_probed(exam, ", with ", "\nllvm_library=");
    return (write_source(exam, "bare.c", bare_source, error) &&
            run_driver(exam, "-profile -c bare.c -o bare.o", NULL, error)) ||
           (!*error->hint && error_hint(error, "install nxprof again, or try another Clang"));
}

static bool check_linker(examination *exam, error_info *error)
{
    buffer_append_text(&exam->finding, "links a Win64 program");
    return (write_source(exam, "bare.c", bare_source, error) &&
            run_driver(exam, "-fuse-ld=lld -nostdlib bare.c -o bare.exe", NULL, error)) ||
           error_hint(error, HOST_IS_WINDOWS
                                 ? "install the whole of LLVM, which has lld-link.exe"
                                 : "install the LLD of this Clang (Debian: apt install lld-19)");
}

static bool check_sysroot(examination *exam, error_info *error)
{
    buffer_append_text(&exam->finding, "has the Windows headers and the C library");
    return (write_source(exam, "trial.c", trial_source, error) &&
            run_driver(exam, "-fuse-ld=lld trial.c -o plain.exe", NULL, error)) ||
           error_hint(error,
                      HOST_IS_WINDOWS
                          ? "install Visual Studio's C++ build tools and the Windows SDK"
                          : "install mingw-w64 (Debian: apt install g++-mingw-w64-x86-64-posix)");
}

static bool check_runtime(examination *exam, error_info *error)
{
    char *path = path_join(exam->folder, "trial.exe");
    image_file image = {0};
    verify_report report = {0};
    bool ok = run_driver(exam, "-profile trial.c -o trial.exe", NULL, error) &&
              image_open(path, &image, error);

    if (ok)
        image_verify(&image, &report);
    if (ok && (report.problems.count || !report.sites))
        ok = error_set(error, "%s", report.problems.count ? report.problems.items[0] : "no sites");
    if (!ok && !*error->hint)
        error_hint(error, "install nxprof again, or try another Clang");
    buffer_append_text(&exam->finding, "links with -profile, and the sites verify");
    strings_free(&report.problems);
    image_close(&image);
    free(path);
    return ok;
}

static bool check_wine(examination *exam, error_info *error)
{
    return win64_describe(&exam->finding, error);
}

static bool check_sqlite(examination *exam, error_info *error)
{
    const char *path = NULL;

    if (!sqlite_library_load(&path, error))
        return false;
    buffer_printf(&exam->finding, "version %s, %s", sqlite3_libversion(), path);
    return true;
}

static bool check_capture(examination *exam, error_info *error)
{
    string_list arguments = {0}, variables = {0};
    byte_buffer said = {0};
    const process_options options = {&arguments, &variables, exam->folder,
                                     &said,      &said,      .no_input = true};
    loaded_run run = {0};
    bool ok = win64_prepare(&arguments, &variables, error);

    strings_add_owned(&arguments, path_join(exam->folder, "trial.exe"));
    strings_split(&variables, "NEXUS_PROFILE_DIR NEXUS_PROFILE_START NEXUS_PROFILE_MODE", ' ');
    ok = ok && run_trial(&options, error) &&
         run_load(&(input_request){.path = exam->folder}, &run, error) &&
         (run.profile.calls == 1 || error_set(error, "the trace does not hold its one call"));
    if (!ok)
        error_hint(error, HOST_IS_WINDOWS
                              ? "let programs run and write in the temporary folder"
                              : "install 64-bit Wine " WIN64_WINE_INSTALL
                                ", and if the prefix is 32-bit, set WINEPREFIX to a new folder");
    buffer_append_text(&exam->finding, "a profiled program ran, and its trace was read");
    run_close(&run);
    buffer_free(&said);
    strings_free(&variables);
    strings_free(&arguments);
    return ok;
}

enum { CLANG, ROUTE, LINKER, SYSROOT, RUNTIME, WINE, SQLITE, CAPTURE, PREFIX };

static const struct {
    const char *name;
    bool (*run)(examination *exam, error_info *error);
    unsigned needs; /* a bit for each check that must have passed */
} checks[] = {
    [CLANG] = {"Clang", check_clang, 0},
    [ROUTE] = {"route", check_route, 1 << CLANG},
    [LINKER] = {"LLD", check_linker, 1 << CLANG},
    [SYSROOT] = {"sysroot", check_sysroot, 1 << LINKER},
    [RUNTIME] = {"runtime", check_runtime, 1 << ROUTE | 1 << SYSROOT},
    [WINE] = {"Wine", check_wine, 0},
    [SQLITE] = {"SQLite", check_sqlite, 0},
    [CAPTURE] = {"capture", check_capture, 1 << RUNTIME | 1 << WINE | 1 << SQLITE | 1 << PREFIX},
};

static void print_line(text_style style, const char *verdict, const char *name, const char *text)
{
    style_printf(style, "%-8s", verdict);
    style_printf(STYLE_PLAIN, "%-9s%s", name, text);
    putchar('\n');
}

static void print_skipped(const char *name, unsigned missing)
{
    size_t first = (size_t)__builtin_ctz(missing);
    char *text = first == PREFIX ? text_copy("needs the Wine prefix")
                                 : text_format("needs %s", checks[first].name);

    print_line(STYLE_DIM, "skipped", name, text);
    free(text);
}

static bool examine(examination *exam, error_info *error)
{
    unsigned passed = win64_is_prepared() ? 1 << PREFIX : 0;
    int failures = 0;

    for (size_t i = 0; i < COUNT_OF(checks); i++) {
        error_info failure = {0};

        buffer_truncate(&exam->finding, 0);
        if (checks[i].needs & ~passed) {
            print_skipped(checks[i].name, checks[i].needs & ~passed);
        } else if (checks[i].run(exam, &failure)) {
            print_line(STYLE_GREEN, "ok", checks[i].name, buffer_text(&exam->finding));
            passed |= 1U << i;
        } else {
            print_line(STYLE_RED, "FAILED", checks[i].name, failure.message);
            print_line(STYLE_YELLOW, "", "to mend:", failure.hint);
            failures++;
        }
    }
    return !failures || error_set(error, "%s failed", format_counted(failures, "check").text);
}

bool command_doctor(int argc, char **argv, error_info *error)
{
    const command_spec command = {
        .name = "nxprof doctor",
        .summary =
            "Checks Clang, the route, LLD, the sysroot, the runtime, Wine and SQLite by using\n"
            "them, and says how to mend each one that fails.",
        .example = "nxprof doctor"};
    string_list operands = {0};
    examination exam = {0};
    char *bin = NULL;
    bool ok = options_parse(&command, argc, argv, &operands, error) &&
              path_executable_folder(&bin, error) &&
              folder_make_temporary(NULL, "nxprof-doctor", &exam.folder, error);

    if (ok) {
        exam.driver = path_join(bin, "nxcc");
        ok = examine(&exam, error);
    }
    folder_remove(exam.folder);
    buffer_free(&exam.finding);
    buffer_free(&exam.probe);
    free(exam.folder);
    free(exam.driver);
    free(bin);
    strings_free(&operands);
    return ok;
}
