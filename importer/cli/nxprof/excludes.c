/* A rule names a symbol, because the `*` in a C++ name would be a wildcard. */
#include "cli/nxprof/excludes.h"

#include "output/text/units.h"
#include "support/file.h"
#include "support/glob.h"
#include "support/memory.h"
#include "support/utf8.h"

#include <string.h>

/* The hottest procedure is the likeliest to be open when a capture stops, so an open call only
 * adds its time so far to the average. */
static bool is_tiny(const profile_procedure *p, const exclude_request *request)
{
    double timed_calls = (double)(p->calls - p->untimed_calls);

    return timed_calls > 0 &&
           p->average_seconds + p->open_self_seconds / timed_calls < request->tiny_seconds;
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
static bool takes_others(const run_profile *profile, const char *glob,
                         const exclude_request *request)
{
    for (size_t i = 0; i < profile->procedures.count; i++) {
        const profile_procedure *p = &profile->procedures.items[i];

        if (!is_tiny(p, request) &&
            (glob_match(glob, p->linkage_name) || glob_match(glob, p->name)))
            return true;
    }
    return false;
}

static int most_called_first(const void *left, const void *right)
{
    const profile_procedure *a = *(const profile_procedure *const *)left;
    const profile_procedure *b = *(const profile_procedure *const *)right;

    return a->calls != b->calls ? a->calls < b->calls ? 1 : -1 : strcmp(a->label, b->label);
}

/* Returns whether the rule is in force. */
static bool append_rule(byte_buffer *out, const run_profile *profile, const profile_procedure *p,
                        const exclude_request *request)
{
    char *glob = make_glob(p);
    bool is_safe = !takes_others(profile, glob, request);

    buffer_append_text(out, "\n# ");
    utf8_append_printable(out, p->label);
    buffer_printf(out, ": %s, %s each\n", format_counted(p->calls, "call").text,
                  format_seconds(p->average_seconds).text);
    if (!is_safe)
        buffer_append_text(out, "# This would also leave out a procedure that is not tiny:\n# ");
    buffer_printf(out, "exclude %s\n", glob);
    free(glob);
    return is_safe;
}

bool excludes_write(const loaded_run *run, const procedure_filter *filter,
                    const exclude_request *request, error_info *error)
{
    const run_profile *profile = &run->profile;
    procedure_list chosen = {0};
    byte_buffer text = {0};
    int64_t rules = 0, calls = 0;

    for (size_t i = 0; i < profile->procedures.count; i++) {
        const profile_procedure *p = &profile->procedures.items[i];

        if ((uint64_t)p->calls >= request->hot_calls && is_tiny(p, request) && *p->name &&
            filter_passes(filter, p))
            *ARRAY_PUSH(&chosen) = p;
    }
    ARRAY_SORT(&chosen, most_called_first);
    buffer_printf(&text,
                  "# Procedures with %s or more that took under %s each.\n"
                  "# Rebuild with -profile-list=THIS_FILE, and their time goes to their callers.\n",
                  format_counted((int64_t)request->hot_calls, "call").text,
                  format_seconds(request->tiny_seconds).text);
    for (size_t i = 0; i < chosen.count; i++) {
        if (append_rule(&text, profile, chosen.items[i], request)) {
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
    else if (ok)
        note_print("no procedure is hot and tiny enough to exclude");
    buffer_free(&text);
    ARRAY_FREE(&chosen);
    return ok;
}
