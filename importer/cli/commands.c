/* Parses a command's words, and checks the values that the option parser cannot. */
#include "cli/commands.h"

#include "database/database.h"
#include "ingest/import/inputs.h"
#include "support/file.h"

bool command_parse(running_command *command, command_spec spec, error_info *error)
{
    string_list words = {0};

    spec.name = kept_format("nxprof %s", command->argv[0]);
    if (!spec.max_operands)
        strings_split(&words, spec.operands, ' ');
    for (size_t i = 0; i < words.count; i++, spec.max_operands++)
        spec.min_operands += words.items[i][0] != '[';
    strings_free(&words);
    if (!options_parse(&spec, command->argc, command->argv, &command->operands, error))
        return false;
    command->input.path = command->operands.items[0];
    return true;
}

bool option_seconds(const char *option, const char *text, double *seconds, error_info *error)
{
    if (!text || parse_seconds(text, seconds))
        return true;
    error_misuse(error, "%s takes a time, not '%s'", option, text);
    return error_hint(error, "give a number and s, ms, us or ns, as in 1.5ms");
}

bool option_check_output(const char *output, const char *input, error_info *error)
{
    if (!output || !file_exists(output) ||
        !(file_is_same(output, input) || database_is_sqlite(output) || inputs_is_trace(output)))
        return true;
    error_misuse(error, "the output would replace %s, which is the input, a trace or a database",
                 output);
    return error_hint(error, "name another file with -o");
}
