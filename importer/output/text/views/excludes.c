/* A rule names a symbol, because the `*` in a C++ name would be a wildcard. */
#include "output/text/views/excludes.h"

#include "analysis/profile/name_index.h"
#include "output/text/units.h"
#include "support/file.h"
#include "support/utf8.h"

#include <string.h>

/* A procedure with this much of the running time is a finding, however short its calls. */
static const double hotspot_share = 0.05;

static bool has_sampled_average(const run_profile *profile)
{
    return profile->is_per_call && profile->samples >= ENOUGH_SAMPLES;
}

/* The mean call with its callees. Where most were only counted, samples give it if they can. */
static double average_of(const run_profile *profile, const profile_procedure *p)
{
    double timed_calls = (double)(p->calls - p->untimed_calls);

    if (p->is_counted && has_sampled_average(profile))
        return (p->inclusive_running_seconds + p->inclusive_waiting_seconds) / (double)p->calls;
    /* The hottest procedure is the likeliest to be open when a capture stops, so an open call only
     * adds its time so far. */
    return timed_calls > 0 ? p->average_seconds + p->open_self_seconds / timed_calls : NAN;
}

static bool is_tiny(const run_profile *profile, const profile_procedure *p,
                    const exclude_request *request)
{
    return average_of(profile, p) < request->tiny_seconds;
}

/* Anything but plain ASCII, and whatever the file gives a meaning, becomes a `?`. */
static char *make_glob(const profile_procedure *p)
{
    const char *symbol = *p->linkage_name ? p->linkage_name : p->name;
    byte_buffer glob = {0};

    for (size_t size = strlen(symbol), at = 0; at < size;) {
        uint32_t c = 0;
        size_t length = utf8_decode(symbol + at, size - at, &c);

        if (c <= ' ' || c > '~' || strchr("*#:", (int)c))
            buffer_append_char(&glob, '?');
        else
            buffer_append_char(&glob, (char)c);
        at += length;
    }
    return buffer_take(&glob);
}

/* Static functions can share a symbol, and one rule would take them all. */
static void index_others(const run_profile *profile, const exclude_request *request,
                         name_index *others)
{
    FOR_EACH (const profile_procedure, p, &profile->procedures) {
        if (!*p->stable_id || is_tiny(profile, p, request))
            continue;
        *ARRAY_PUSH(others) = p->linkage_name;
        *ARRAY_PUSH(others) = p->name;
    }
    name_index_sort(others);
}

DEFINE_POINTER_ORDER(most_called_first, profile_procedure, COMPARE(b->calls, a->calls),
                     strcmp(a->label, b->label));

/* Why a rule is only a comment, or NULL. */
static const char *find_objection(const run_profile *profile, const profile_procedure *p,
                                  const char *glob, const name_index *others)
{
    double running_seconds = p->running_seconds + p->library_running_seconds;

    if (p->is_counted && !has_sampled_average(profile))
        return "That is of its few timed calls. It may be a hotspot, which only samples can tell";
    if (profile_share_of(profile, TIME_RUNNING, running_seconds) >= hotspot_share)
        return "It is a hotspot, which this would hide in its callers";
    if (name_index_matches(others, glob))
        return "This would also leave out a procedure that is not tiny";
    return NULL;
}

/* Returns whether the rule is in force. */
static bool append_rule(byte_buffer *out, const run_profile *profile, const profile_procedure *p,
                        const name_index *others)
{
    const char *glob = kept_take(make_glob(p));
    const char *objection = find_objection(profile, p, glob, others);
    double seconds = average_of(profile, p);

    buffer_append_text(out, "\n# ");
    utf8_append_printable(out, p->label);
    buffer_printf(out, ": %s, %s%s\n", format_counted(p->calls, "call").text,
                  seconds > 0 || !p->is_counted ? format_seconds(seconds).text : "in no sample",
                  seconds > 0 || !p->is_counted ? " each" : "");
    if (objection)
        buffer_printf(out, "# %s:\n# ", objection);
    buffer_printf(out, "exclude %s\n", glob);
    return !objection;
}

bool excludes_write(const loaded_run *run, const procedure_filter *filter,
                    const exclude_request *request, error_info *error)
{
    const run_profile *profile = &run->profile;
    procedure_list chosen = {0};
    name_index others = {0};
    byte_buffer text = {0};
    int64_t rules = 0, calls = 0;

    if (!health_has_traced_time(&run->health) && !has_sampled_average(profile)) {
        error_set(error, "%s has no times for its calls, so it cannot tell which are tiny",
                  run->input.path);
        return error_hint(error, "record a longer run with samples, or use --mode full");
    }
    FOR_EACH (const profile_procedure, p, &profile->procedures) {
        if ((uint64_t)p->calls >= request->hot_calls && is_tiny(profile, p, request) && *p->name &&
            filter_passes(filter, p))
            *ARRAY_PUSH(&chosen) = p;
    }
    ARRAY_SORT(&chosen, most_called_first);
    index_others(profile, request, &others);
    buffer_printf(&text,
                  "# Procedures with %s or more that took under %s each.\n"
                  "# Rebuild with -profile-list=THIS_FILE, and their time goes to their callers.\n",
                  format_counted((int64_t)request->hot_calls, "call").text,
                  format_seconds(request->tiny_seconds).text);
    for (size_t i = 0; i < chosen.count; i++) {
        if (append_rule(&text, profile, chosen.items[i], &others)) {
            rules++;
            calls += chosen.items[i]->calls;
        }
    }

    bool ok = !request->output || file_write(request->output, text.data, text.size, error);
    if (!request->output) {
        fputs(buffer_text(&text), stdout);
        fflush(stdout);
    }
    if (ok && rules)
        note_print("excluding %s saves %s of the calls", format_counted(rules, "procedure").text,
                   format_share((double)calls / (double)profile->calls).text);
    else if (ok && chosen.count)
        note_print("no procedure is safe to exclude: the list's comments say why");
    else if (ok)
        note_print("no procedure is hot and tiny enough to exclude");
    buffer_free(&text);
    ARRAY_FREE(&others);
    ARRAY_FREE(&chosen);
    return ok;
}
