/* The commands of nxprof, and what their command lines have in common. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "analysis/profile/lookup.h"
#include "output/text/summary.h"
#include "support/options.h"

/* What main gives a command, and frees after it. */
typedef struct {
    int argc;
    char **argv; /* from the command's name on */
    string_list operands;
    input_request input;
    loaded_run run;
} running_command;

typedef bool command_function(running_command *command, error_info *error);

command_function command_report, command_tree, command_callers, command_calls, command_why,
    command_waits, command_path, command_heap, command_diff, command_export, command_sql,
    command_html, command_record, command_instrument, command_top, command_annotate,
    command_inspect, command_doctor, command_selftest;

/* Fills the operands, and the input's path with the first. It supplies the spec's name, and the
 * number of operands unless that is given: one for each word, where "[NAME]" may be left out. */
bool command_parse(running_command *command, command_spec spec, error_info *error);

#define INPUT_HELP "\nINPUT is a trace, a directory of traces, or a database."

#define FORMAT_OPTION                                                                              \
    {"format", OUTPUT_FORMATS, "how to print (default: table)", .choice = &printing.format}
#define LIMIT_OPTION(limit)                                                                        \
    {"limit", "N", "show N rows, or all with 0 (default: 20 in a table)", .count = (limit)}
#define SHORT_NAMES_OPTION                                                                         \
    {"short-names", NULL, "shorten C++ names, also in a piped table", .flag = &printing.short_names}
/* The target starts as -1, for the run's leading time. */
#define TIME_OPTION(time)                                                                          \
    {"sort|time", WEIGHT_NAMES, "the figure to show (default: running, if there are samples)",     \
     .choice = (time)}

/* Reads a time such as "1.5ms". Without `text` the default stays. */
bool option_seconds(const char *option, const char *text, double *seconds, error_info *error);
/* Refuses to write over the input, or any other trace or database. `output` may be NULL. */
bool option_check_output(const char *output, const char *input, error_info *error);

#endif
