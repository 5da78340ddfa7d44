/* nxprof doctor: builds, runs and imports a tiny program a step at a time, so that a failure names
 * the one part to mend. Skips checks whose prerequisite failed. */
#include "cli/doctor/doctor.h"

#include "cli/commands.h"
#include "cli/host/win64.h"
#include "output/text/style.h"
#include "output/text/units.h"
#include "support/file.h"
#include "support/memory.h"
#include "support/options.h"
#include "support/path.h"

enum {
    CLANG,
    ROUTE,
    LINKER,
    SYSROOT,
    RUNTIME,
    WINE,
    SQLITE,
    CAPTURE,
    PRELOADER,
    SAMPLER,
    SYMBOLIZER,
    PREFIX
};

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
    [PRELOADER] = {"preloader", check_preloader, 1 << CAPTURE},
    [SAMPLER] = {"sampler", check_sampler, 1 << CAPTURE},
    [SYMBOLIZER] = {"symbolizer", check_symbolizer, 1 << RUNTIME},
};

static void print_line(text_style style, const char *verdict, const char *name, const char *text)
{
    style_printf(style, "%-8s", verdict);
    style_printf(STYLE_PLAIN, "%-12s%s\n", name, text);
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

bool command_doctor(running_command *command, error_info *error)
{
    const command_spec spec = {
        .name = "nxprof doctor",
        .summary = "Checks Clang, the route, LLD, the sysroot, the runtime, Wine, SQLite, the "
                   "sampler and\n"
                   "the symbolizer by using them, and says how to mend each one that fails.",
        .example = "nxprof doctor"};
    string_list operands = {0};
    examination exam = {0};
    bool ok = options_parse(&spec, command->argc, command->argv, &operands, error) &&
              path_executable_folder(&exam.bin, error) &&
              folder_make_temporary(NULL, "nxprof-doctor", &exam.folder, error);

    ok = ok && examine(&exam, error);
    folder_remove(exam.folder);
    buffer_free(&exam.finding);
    buffer_free(&exam.probe);
    free(exam.folder);
    free(exam.bin);
    strings_free(&operands);
    return ok;
}
