/* Checks of option values that the option parser cannot make. */
#include "cli/shared_options.h"

#include "database/database.h"
#include "ingest/import/inputs.h"
#include "output/text/units.h"
#include "support/file.h"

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
