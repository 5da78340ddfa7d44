/* The procedure to optimise may be far down a ranking, if it does little but call a library.
 *
 * In a program without hooks, all of the executable is its own code, also the C runtime's start-up.
 * That has the library time of a `main` that ends in a jump, and is never the one to blame. */
#include "analysis/profile/finding.h"

#include "analysis/profile/names.h"
#include "input/quantity.h"
#include "support/glob.h"
#include "support/memory.h"

#include <string.h>

enum { NAME_CHARACTERS = 60 };

static const double notable_share = 0.25;

/* Code without a name is called after its module, and can be start-up code too. */
static bool may_be_start_up(const profile_procedure *p)
{
    static const char *const globs[] = {
        "*__scrt_*",   "*CRTStartup*",      "*invoke_main*",
        "_initterm*",  "*thread_start<*",   "__main",
        "pre_c*_init", "__do_global_?tors", "pthread_create_wrapper"};

    for (size_t i = 0; i < COUNT_OF(globs); i++) {
        if (glob_match(globs[i], p->name))
            return true;
    }
    return *p->module_name && text_starts_with(p->name, p->module_name);
}

static bool can_be_blamed(const profile_procedure *p)
{
    return !p->is_unplaced && !p->is_unknown_callers && (*p->stable_id || !may_be_start_up(p));
}

DEFINE_POINTER_ORDER(by_module, profile_procedure, strcmp(a->module_name, b->module_name));

static const char *describe_busiest_library(const run_profile *profile, const procedure_list *among)
{
    procedure_list sorted = {0};
    const char *busiest = NULL;
    double seconds = 0, most = 0;

    for (size_t i = 0; i < among->count; i++) {
        if (!among->items[i]->is_own && *among->items[i]->module_name)
            *ARRAY_PUSH(&sorted) = among->items[i];
    }
    ARRAY_SORT(&sorted, by_module);
    for (size_t i = 0; i < sorted.count; i++) {
        if (i && by_module(&sorted.items[i - 1], &sorted.items[i]))
            seconds = 0;
        seconds += sorted.items[i]->running_seconds;
        if (seconds > most) {
            most = seconds;
            busiest = sorted.items[i]->module_name;
        }
    }
    ARRAY_FREE(&sorted);

    double share = profile_share_of(profile, TIME_RUNNING, most);
    return busiest && share >= notable_share
               ? kept_format("%s of the time is in %s", format_share(share).text, busiest)
               : NULL;
}

const char *finding_describe(const run_profile *profile, const procedure_list *among)
{
    if (!among->count)
        return NULL;

    const profile_procedure *most = among->items[0];
    for (size_t i = 1; i < among->count; i++) {
        if (among->items[i]->library_running_seconds > most->library_running_seconds)
            most = among->items[i];
    }

    double seconds = most->library_running_seconds;
    double share = profile_share_of(profile, TIME_RUNNING, seconds);

    if (!(share >= notable_share) || seconds <= most->running_seconds)
        return NULL;
    if (!can_be_blamed(most))
        return describe_busiest_library(profile, among);
    return kept_format("%s of the time is in libraries called by %s%s%s%s",
                       format_share(share).text, name_for_message(most->name, NAME_CHARACTERS),
                       most->remark, most->calls ? ", in its " : "",
                       most->calls ? format_counted(most->calls, "call").text : "");
}
