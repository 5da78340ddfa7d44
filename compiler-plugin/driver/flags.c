/* Checks each -profile flag and list file here, so that a mistake is reported once and early. */
#include "driver/request.h"

#include "support/memory.h"
#include "support/rules/list_file.h"
#include "support/rules/rules.h"

#include <string.h>

const char flags_help[] =
    "\nNXPROF OPTIONS:\n"
    "  -profile                Instrument when compiling, and add the runtime when linking\n"
    "  -profile-include=GLOB   Instrument only these functions; file:GLOB chooses by path\n"
    "  -profile-exclude=GLOB   Leave these functions alone\n"
    "  -profile-list=FILE      Read 'include GLOB' and 'exclude GLOB' lines\n"
    "  -profile-min-size=N     Skip loop-free functions under N IR instructions\n"
    "  -profile-route=plugin|bitcode\n"
    "                          How the pass runs; the default is the plugin where it fits\n"
    "  -profile-clang=PROGRAM  The Clang to run, in place of NEXUS_CLANG\n"
    "  -profile-probe          Print the Clang and the route that would be used\n";

static bool add_rule(request *command, const char *verb, const char *value, error_info *error)
{
    char *line = text_format("%s%s", verb, value);
    rule_set trial = {0};
    bool ok = rules_add(&trial, line, error);

    rules_free(&trial);
    strings_add_owned(&command->rules, line);
    return ok;
}

static bool add_list_file(request *command, const char *path, error_info *error)
{
    string_list lines = {0};
    bool ok = list_file_read(path, &lines, error);

    for (size_t i = 0; ok && i < lines.count; i++)
        if (*lines.items[i] && !add_rule(command, "", lines.items[i], error))
            ok = error_prefix(error, "%s:%zu", path, i + 1);
    strings_add(&command->list_files, path);
    strings_free(&lines);
    return ok;
}

static bool set_route(request *command, const char *name, error_info *error)
{
    if (strcmp(name, "plugin") == 0)
        command->route = ROUTE_PLUGIN;
    else if (strcmp(name, "bitcode") == 0)
        command->route = ROUTE_BITCODE;
    else
        return error_misuse(error, "-profile-route is 'plugin' or 'bitcode', not '%s'", name);
    return true;
}

bool flags_set_clang(request *command, const char *program, error_info *error)
{
    text_replace(&command->clang, program);
    return *program || error_misuse(error, FLAG_CLANG " needs the name of a program");
}

static const char *with_one_dash(const char *word)
{
    return word + text_starts_with(word, "--");
}

bool flags_is_ours(const char *word)
{
    word = with_one_dash(word);
    return strcmp(word, "-profile") == 0 || text_starts_with(word, "-profile-") ||
           text_starts_with(word, "-profile=");
}

bool flags_apply(request *command, const char *word, error_info *error)
{
    const char *flag = with_one_dash(word), *value = flag + strcspn(flag, "=");

    value += *value == '=';
    if (strcmp(flag, "-profile") == 0)
        return command->profile = true;
    if (strcmp(flag, "-profile-probe") == 0)
        return command->probe = true;
    if (text_starts_with(flag, "-profile-include="))
        return add_rule(command, "include ", value, error) || error_prefix(error, "%s", word);
    if (text_starts_with(flag, "-profile-exclude="))
        return add_rule(command, "exclude ", value, error) || error_prefix(error, "%s", word);
    if (text_starts_with(flag, "-profile-min-size="))
        return add_rule(command, "min-size ", value, error) || error_prefix(error, "%s", word);
    if (text_starts_with(flag, "-profile-list="))
        return add_list_file(command, value, error) || error_prefix(error, "-profile-list");
    if (text_starts_with(flag, "-profile-route="))
        return set_route(command, value, error);
    if (text_starts_with(flag, FLAG_CLANG "="))
        return flags_set_clang(command, value, error);
    error_misuse(error, "unknown flag '%s'", word);
    return error_hint(error,
                      "the flags are -profile, -profile-include=GLOB, -profile-exclude=GLOB, "
                      "-profile-list=FILE, -profile-min-size=N and -profile-route=ROUTE");
}
