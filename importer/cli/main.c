/* nxprof: picks the command, and prints its error. */
#include "analysis/profile/similar.h"
#include "cli/commands.h"
#include "support/file.h"
#include "support/memory.h"
#include "support/system.h"

#include <string.h>

static const struct {
    const char *name;
    command_function *run;
    const char *summary;
} commands[] = {
    {"record", command_record, "run a program and list its hotspots"},
    {"instrument", command_instrument,
     "write hooked copies of programs that were built without -profile"},
    {"top", command_top, "show the hotspots of a running program, live"},
    {"report", command_report, "list the hotspots"},
    {"tree", command_tree, "show the call tree"},
    {"callers", command_callers, "show one procedure's callers and callees"},
    {"calls", command_calls, "show the spread of one procedure's calls, and the slowest"},
    {"why", command_why, "explain a slow call or frame"},
    {"waits", command_waits, "show where threads waited, and who ended each wait"},
    {"path", command_path, "show the critical path across threads"},
    {"heap", command_heap, "list where allocations come from"},
    {"diff", command_diff, "compare two runs, or fail on a regression"},
    {"export", command_export, "write a file for speedscope, Perfetto, pprof or KCachegrind"},
    {"html", command_html, "write a flame graph, a timeline and the hotspots as one web page"},
    {"sql", command_sql, "run an SQL query on traces or a database"},
    {"annotate", command_annotate, "show a procedure's source and machine code"},
    {"inspect", command_inspect, "list what is instrumented in an .exe or .dll"},
    {"doctor", command_doctor, "check the compiler, Wine, SQLite and the sampler"},
    {"selftest", command_selftest, "run prebuilt cases, to see what holds on this system"},
};

static void print_usage(FILE *stream)
{
    fputs("usage: nxprof COMMAND [OPTIONS] ...\n\n"
          "Shows where a program that was built with -profile spends its time.\n\n"
          "commands:\n",
          stream);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(stream, "  %-9s %s\n", commands[i].name, commands[i].summary);
    fputs("\nA command's INPUT is a trace, a directory of traces, or a database.\n"
          "`nxprof COMMAND --help` has its options, and `nxprof --version` the release.\n\n"
          "example:\n"
          "  nxcc -profile -O2 app.c -o app.exe\n"
          "  nxprof record -- app.exe\n",
          stream);
}

/* A failed query can look like missing data to a command, so that failure is the one reported. */
static bool run_function(command_function *function, int argc, char **argv, error_info *error)
{
    running_command command = {.argc = argc, .argv = argv};
    bool ok = function(&command, error);

    run_close(&command.run);
    strings_free(&command.operands);
    return query_check(error) && ok && input_check_all_read(error);
}

static bool run_command(int argc, char **argv, error_info *error)
{
    similar_names similar = {.typed = argv[0]};

    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(commands[i].name, argv[0]) == 0)
            return run_function(commands[i].run, argc, argv, error);
        similar_offer(&similar, commands[i].name, commands[i].name);
    }
    error_misuse(error, "unknown command '%s'", argv[0]);
    if (similar_hint(&similar, error))
        return false;
    if (!file_exists(argv[0]))
        return error_hint(error, "see `nxprof --help`");
    return error_hint(error, "did you mean `nxprof %s %s`?",
                      text_ends_with_nocase(argv[0], ".exe") ? "record --" : "report", argv[0]);
}

static bool dispatch(int argc, char **argv, error_info *error)
{
    if (argc < 2) {
        print_usage(stderr);
        return error_exit(error, EXIT_MISUSE);
    }

    const char *word = argv[1] + (text_starts_with(argv[1], "--") ? 2 : argv[1][0] == '-');
    if (strcmp(word, "version") == 0) {
        puts("nxprof " NXP_VERSION);
        return true;
    }
    if (strcmp(word, "help") != 0 && strcmp(argv[1], "-h") != 0)
        return run_command(argc - 1, argv + 1, error);
    if (argc > 2)
        return run_command(2, (char *[]){argv[2], "--help", NULL}, error);
    print_usage(stdout);
    return true;
}

int main(int argc, char **argv)
{
    error_info error = {0};

    program_start("nxprof", &argc, &argv);
    return program_finish(dispatch(argc, argv, &error), &error);
}
