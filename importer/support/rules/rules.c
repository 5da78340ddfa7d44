/* Parses and applies the filter rules. Knows nothing of LLVM. */
#include "support/rules/rules.h"

#include "support/glob.h"
#include "support/memory.h"

#include <string.h>

static const char file_prefix[] = "file:";

/* No shell has removed the quotes in a list file, or the single ones under cmd.exe. */
static char *without_quotes(const char *text)
{
    size_t size = strlen(text);
    bool quoted = size >= 2 && strchr("\"'", text[0]) && text[size - 1] == text[0];

    return quoted ? text_copy_n(text + 1, size - 2) : text_copy(text);
}

/* A pattern may start at any folder, so a leading "./" or "../" says nothing. */
static void add_path_glob(string_list *globs, const char *glob)
{
    size_t size;

    for (size_t dots; (dots = strspn(glob, ".")) && glob[dots] && strchr("/\\", glob[dots]);)
        glob += dots + 1;
    size = strlen(glob);
    while (size > 0 && strchr("/\\", glob[size - 1]))
        size--;
    strings_addf(globs, "%s%s", file_prefix, *glob ? glob : "*");
    /* It may name a folder. */
    strings_addf(globs, "%s%.*s/*", file_prefix, (int)size, glob);
}

static bool add_glob(string_list *globs, const char *text, error_info *error)
{
    char *rule = without_quotes(text);
    bool is_path = text_starts_with_nocase(rule, file_prefix);
    const char *rest = is_path ? rule + strlen(file_prefix) : rule;
    char *glob = without_quotes(rest + strspn(rest, " \t"));
    bool ok = *glob || error_misuse(error, "the pattern is empty");

    if (ok && is_path)
        add_path_glob(globs, glob);
    else if (ok)
        strings_add(globs, glob);
    free(glob);
    free(rule);
    return ok;
}

static bool set_min_size(rule_set *rules, const char *text, error_info *error)
{
    size_t digits = strspn(text, "0123456789");

    if (digits == 0 || digits > 9 || text[digits])
        return error_misuse(error, "'%s' is not a number of instructions", text);
    rules->min_size = (uint32_t)strtoul(text, NULL, 10);
    return true;
}

bool rules_add(rule_set *rules, const char *line, error_info *error)
{
    size_t size = strcspn(line, " \t");
    const char *value = line + size + strspn(line + size, " \t");
    char *verb = text_copy_n(line, size);
    bool ok;

    if (text_equal_nocase(verb, "include"))
        ok = add_glob(&rules->includes, value, error);
    else if (text_equal_nocase(verb, "exclude"))
        ok = add_glob(&rules->excludes, value, error);
    else if (text_equal_nocase(verb, "min-size"))
        ok = set_min_size(rules, value, error);
    else
        ok = error_misuse(error, "expected 'include GLOB' or 'exclude GLOB', found '%s'", line);
    free(verb);
    return ok;
}

/* A pattern may start at any folder of the path, so "src/a.c" matches "/home/x/src/a.c". */
static bool matches_path(const char *glob, const char *path)
{
    while (!glob_match_path(glob, path)) {
        path = strpbrk(path, "/\\");
        if (!path)
            return false;
        path++;
    }
    return true;
}

static bool matches(const char *glob, const char *const *names, const char *path)
{
    if (text_starts_with(glob, file_prefix))
        return matches_path(glob + strlen(file_prefix), path);
    for (; *names; names++)
        if (glob_match(glob, *names))
            return true;
    return false;
}

static bool any_matches(const string_list *globs, const char *const *names, const char *path)
{
    for (size_t i = 0; i < globs->count; i++)
        if (matches(globs->items[i], names, path))
            return true;
    return false;
}

bool rules_allow(const rule_set *rules, const char *const *names, const char *path)
{
    if (any_matches(&rules->excludes, names, path))
        return false;
    return rules->includes.count == 0 || any_matches(&rules->includes, names, path);
}

void rules_free(rule_set *rules)
{
    strings_free(&rules->includes);
    strings_free(&rules->excludes);
}
