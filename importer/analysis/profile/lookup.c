/* Matches names from the most exact reading to the loosest, and stops at the first that fits. */
#include "analysis/profile/lookup.h"

#include "analysis/profile/names.h"
#include "analysis/profile/similar.h"
#include "support/buffer.h"
#include "support/glob.h"
#include "support/memory.h"

#include <string.h>

enum { MOST_LISTED = 5, LISTED_CHARACTERS = 70 };

typedef enum { MATCH_NONE, MATCH_GLOB, MATCH_TAIL, MATCH_BARE, MATCH_NAME, MATCH_LABEL } match_kind;

static match_kind match_name(const profile_procedure *p, const char *typed)
{
    if (strcmp(p->label, typed) == 0 || (*typed && text_equal_nocase(p->stable_id, typed)))
        return MATCH_LABEL;
    if (strcmp(p->name, typed) == 0 || (*typed && strcmp(p->linkage_name, typed) == 0))
        return MATCH_NAME;

    char *bare = name_bare(p->name), *tail = text_format("::%s", typed);
    match_kind kind = MATCH_NONE;
    if (strcmp(bare, typed) == 0)
        kind = MATCH_BARE;
    else if (text_ends_with(bare, tail))
        kind = MATCH_TAIL;
    else if (glob_match(typed, p->name) || glob_match(typed, bare))
        kind = MATCH_GLOB;
    free(bare);
    free(tail);
    return kind;
}

DEFINE_POINTER_ORDER(hottest_first, profile_procedure,
                     COMPARE(b->inclusive_running_seconds, a->inclusive_running_seconds),
                     COMPARE(b->inclusive_seconds, a->inclusive_seconds),
                     strcmp(a->label, b->label));

static bool suggest(const run_profile *profile, const char *typed, error_info *error)
{
    const char *typed_bare = kept_take(name_bare(typed));
    similar_names similar = {.typed = typed_bare};
    procedure_list all = profile_list(profile);

    ARRAY_SORT(&all, hottest_first);
    for (size_t i = 0; i < all.count; i++) {
        const char *bare = kept_take(name_bare(all.items[i]->name));

        similar_offer(&similar, name_last(bare), bare);
        similar_offer(&similar, bare, bare);
    }

    bool suggested = similar_hint(&similar, error);
    ARRAY_FREE(&all);
    return suggested;
}

static void describe_choices(procedure_list *matches, const char *typed, error_info *error)
{
    byte_buffer list = {0};

    ARRAY_SORT(matches, hottest_first);
    for (size_t i = 0; i < matches->count && i < MOST_LISTED; i++) {
        const profile_procedure *p = matches->items[i];

        buffer_printf(&list, "%s'%s%s'", i ? ", " : "",
                      name_for_message(p->name, LISTED_CHARACTERS), p->remark);
        if (*p->stable_id)
            buffer_printf(&list, " (%s)", p->stable_id);
    }
    error_set(error, "'%s' fits %zu procedures", typed, matches->count);
    error_hint(error, "give one's name or id: %s%s", buffer_text(&list),
               matches->count > MOST_LISTED ? " and more" : "");
    buffer_free(&list);
}

/* A library's function of the same name is meant only if its module is given. */
static void prefer_instrumented(procedure_list *matches)
{
    size_t kept = 0;

    for (size_t i = 0; i < matches->count; i++) {
        if (*matches->items[i]->stable_id)
            matches->items[kept++] = matches->items[i];
    }
    matches->count = kept ? kept : matches->count;
}

bool lookup_procedure(const run_profile *profile, const char *typed,
                      const profile_procedure **found, error_info *error)
{
    procedure_list matches = {0};
    match_kind best = MATCH_GLOB;

    FOR_EACH (const profile_procedure, p, &profile->procedures) {
        match_kind kind = match_name(p, typed);

        if (kind > best)
            matches.count = 0;
        if (kind >= best) {
            best = kind;
            *ARRAY_PUSH(&matches) = p;
        }
    }
    prefer_instrumented(&matches);
    *found = matches.count == 1 ? matches.items[0] : NULL;
    if (matches.count > 1) {
        describe_choices(&matches, typed, error);
    } else if (matches.count == 0) {
        error_set(error, "no procedure named '%s' was called in this run", typed);
        if (!suggest(profile, typed, error))
            error_hint(error, "it may have been inlined or excluded: `nxprof inspect` lists what "
                              "a program has hooks for");
    }
    ARRAY_FREE(&matches);
    return *found != NULL;
}

/* The glob may cover the whole path, or what follows any slash. */
static bool match_file(const profile_procedure *p, const char *glob)
{
    char *after_slash = text_format("*/%s", glob);
    bool found = glob_match_path(glob, p->source_file) ||
                 glob_match_path(after_slash, p->source_file) ||
                 glob_match_path(glob, p->unit_name);

    free(after_slash);
    return found;
}

static bool match_module(const profile_procedure *p, const char *glob)
{
    string_list modules = {0};
    bool found = glob_match_path(glob, p->module_name);

    strings_split(&modules, p->module_name, ',');
    for (size_t i = 0; i < modules.count && !found; i++)
        found = glob_match_path(glob, modules.items[i]);
    strings_free(&modules);
    return found;
}

static bool match_any_name(const profile_procedure *p, const char *glob)
{
    return match_name(p, glob) != MATCH_NONE;
}

static bool passes(const string_list *globs, const profile_procedure *p,
                   bool (*match)(const profile_procedure *, const char *))
{
    for (size_t i = 0; i < globs->count; i++) {
        if (match(p, globs->items[i]))
            return true;
    }
    return globs->count == 0;
}

bool filter_passes(const procedure_filter *filter, const profile_procedure *procedure)
{
    return passes(&filter->names, procedure, match_any_name) &&
           passes(&filter->files, procedure, match_file) &&
           passes(&filter->modules, procedure, match_module);
}

bool filter_is_set(const procedure_filter *filter)
{
    return filter->names.count || filter->files.count || filter->modules.count;
}

const profile_procedure *filter_first(const procedure_filter *filter, const run_profile *profile)
{
    FOR_EACH (const profile_procedure, p, &profile->procedures) {
        if (filter_passes(filter, p))
            return p;
    }
    return NULL;
}

/* For a procedure that passes the filter, and lacks the figures that were asked for. */
static bool fail_without_figures(const profile_procedure *p, error_info *error)
{
    const char *name = name_for_message(p->name, LISTED_CHARACTERS);

    if (*p->stable_id) {
        error_set(error, "%s%s has none of these figures on the chosen threads", name, p->remark);
    } else {
        error_set(error, "%s%s is not instrumented, so it has no counts or traced times", name,
                  p->remark);
        error_hint(error, "samples give its running time, and that of what it calls");
    }
    return false;
}

bool filter_fail(const procedure_filter *filter, const run_profile *profile, error_info *error)
{
    const profile_procedure *passing = filter_first(filter, profile);
    bool by_name_alone = filter->names.count == 1 && !filter->files.count && !filter->modules.count;

    if (passing)
        return fail_without_figures(passing, error);
    error_set(error, "no procedure passes the filters");
    if (!by_name_alone || !suggest(profile, filter->names.items[0], error))
        error_hint(error, "a glob covers the whole name: put * for the parts to leave open");
    return false;
}

void filter_free(procedure_filter *filter)
{
    strings_free(&filter->names);
    strings_free(&filter->files);
    strings_free(&filter->modules);
}
