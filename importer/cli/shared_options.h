/* What the commands that print tables have in common on their command lines. */
#ifndef NXPROF_SHARED_OPTIONS_H
#define NXPROF_SHARED_OPTIONS_H

#include "output/text/summary.h"
#include "support/options.h"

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
