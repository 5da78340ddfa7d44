/* Parses a command line against a table, and writes the help from the same table. */
#include "support/options.h"

#include "support/buffer.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static const option_spec help_option[] = {{.name = "help|h", .help = "show this help"}, {0}};

/* The position of `word` in "a|b|c", or -1. */
static int alternative_index(const char *alternatives, const char *word, size_t size)
{
    for (int index = 0;; index++) {
        size_t length = strcspn(alternatives, "|");

        if (length == size && memcmp(alternatives, word, size) == 0)
            return index;
        if (!alternatives[length])
            return -1;
        alternatives += length + 1;
    }
}

static const option_spec *find_option(const option_spec *option, const char *name, size_t size)
{
    for (; option && (option->name || option->more); option++) {
        const option_spec *found = find_option(option->more, name, size);

        if (found)
            return found;
        if (option->name && alternative_index(option->name, name, size) >= 0)
            return option;
    }
    return NULL;
}

/* Returns NULL, or what the value should have been. */
static const char *store_value(const option_spec *option, const char *value)
{
    bool numeric = (*value >= '0' && *value <= '9') || *value == '.';
    char *end = NULL;

    errno = 0;
    if (option->text) {
        *option->text = value;
    } else if (option->list) {
        strings_add(option->list, value);
    } else if (option->count) {
        *option->count = strtoull(value, &end, 10);
        if (!numeric || *end || errno || *option->count > INT64_MAX)
            return "a whole number";
    } else if (option->number) {
        *option->number = strtod(value, &end);
        if (!numeric || *end || !isfinite(*option->number))
            return "a number that is not negative";
    } else if ((*option->choice = alternative_index(option->value_name, value, strlen(value))) <
               0) {
        return option->value_name;
    }
    return NULL;
}

static void print_options(const option_spec *option)
{
    enum { LABEL_WIDTH = 24 };

    for (; option && (option->name || option->more); option++) {
        string_list names = {0};
        byte_buffer label = {0};

        print_options(option->more);
        if (!option->name)
            continue;
        strings_split(&names, option->name, '|');
        for (size_t i = 0; i < names.count; i++)
            buffer_printf(&label, "%s%s%s", i ? ", " : "", names.items[i][1] ? "--" : "-",
                          names.items[i]);
        if (option->value_name)
            buffer_printf(&label, " %s", option->value_name);
        if (label.size > LABEL_WIDTH)
            buffer_printf(&label, "\n  %*s", LABEL_WIDTH, "");
        printf("  %-*s  %s\n", LABEL_WIDTH, buffer_text(&label), option->help);
        buffer_free(&label);
        strings_free(&names);
    }
}

static void print_help(const command_spec *command)
{
    const char *operands = command->operands ? command->operands : "";
    string_list examples = {0};

    printf("usage: %s [OPTIONS]%s%s\n\n%s\n\noptions:\n", command->name, *operands ? " " : "",
           operands, command->summary);
    print_options(command->options);
    print_options(help_option);
    if (command->example) {
        strings_split(&examples, command->example, '\n');
        printf("\nexample%s:\n", examples.count > 1 ? "s" : "");
    }
    for (size_t i = 0; i < examples.count; i++)
        printf("  %s\n", examples.items[i]);
    strings_free(&examples);
}

/* Leaves `*index` on the last word used. */
static bool parse_option(const command_spec *command, int argc, char **argv, int *index,
                         error_info *error)
{
    const char *word = argv[*index], *name = word + (word[1] == '-' ? 2 : 1);
    size_t size = strcspn(name, "=");
    int shown = (int)(name + size - word);
    const char *value = name[size] ? name + size + 1 : NULL;
    const option_spec *option = find_option(command->options, name, size);

    if (!option && find_option(help_option, name, size)) {
        print_help(command);
        return error_exit(error, EXIT_OK);
    }
    if (!option)
        return error_misuse(error, "unknown option %.*s", shown, word);
    if (option->flag) {
        *option->flag = true;
        return !value || error_misuse(error, "%.*s takes no value", shown, word);
    }
    if (!value && *index + 1 == argc)
        return error_misuse(error, "%s needs a value: %s", word, option->value_name);
    if (!value)
        value = argv[++*index];

    const char *expected = store_value(option, value);
    return !expected ||
           error_misuse(error, "%.*s takes %s, not '%s'", shown, word, expected, value);
}

static bool parse_words(const command_spec *command, int argc, char **argv, string_list *operands,
                        error_info *error)
{
    bool ended = false;

    for (int i = 1; i < argc; i++) {
        if (ended || argv[i][0] != '-' || !argv[i][1]) {
            strings_add(operands, argv[i]);
            ended |= command->operand_ends_options;
        } else if (strcmp(argv[i], "--") == 0) {
            ended = true;
        } else if (!parse_option(command, argc, argv, &i, error)) {
            return false;
        }
    }
    if (operands->count < command->min_operands)
        return error_misuse(error, "expected %s", command->operands);
    if (operands->count > command->max_operands)
        return error_misuse(error, "unexpected argument '%s'",
                            operands->items[command->max_operands]);
    return true;
}

bool options_parse(const command_spec *command, int argc, char **argv, string_list *operands,
                   error_info *error)
{
    return parse_words(command, argc, argv, operands, error) ||
           error_hint(error, "see `%s --help`", command->name);
}
