/* Table-driven command lines: `-name`, `--name`, `--name=value`, `--name value`, and `--`.
 *
 *     const option_spec options[] = {
 *         {"limit", "N", "show N rows", .count = &limit},
 *         {"output|o", "FILE", "where to write", .text = &output},
 *         {"format", "table|csv", "how to print", .choice = &format},
 *         {0}};
 *
 * A target keeps its value, the default, when its option is absent. */
#ifndef SUPPORT_OPTIONS_H
#define SUPPORT_OPTIONS_H

#include "support/list.h"

#include <stdint.h>

typedef struct option_spec {
    const char *name;       /* without dashes; other spellings follow, after '|' */
    const char *value_name; /* NULL for a flag */
    const char *help;
    /* Exactly one target. */
    bool *flag;
    const char **text; /* borrowed from argv */
    string_list *list; /* repeatable */
    uint64_t *count;
    double *number; /* finite, and not negative */
    int *choice;    /* the index among value_name's alternatives */
    /* Or, in an entry with nothing else, a table of options that several commands share. */
    const struct option_spec *more;
} option_spec;

typedef struct {
    const char *name;     /* "nxprof callers" */
    const char *operands; /* "INPUT NAME" */
    const char *summary;
    const char *example;        /* one command a line */
    const option_spec *options; /* ends with {0}; may be NULL */
    size_t min_operands, max_operands;
    bool operand_ends_options; /* what follows the first operand belongs to another program */
} command_spec;

/* Parses argv[1] onwards and adds the operands to `operands`, which the caller frees either way.
 * For --help it prints the help and returns false with a silent error whose exit code is 0. */
bool options_parse(const command_spec *command, int argc, char **argv, string_list *operands,
                   error_info *error);

#endif
