#include "output/text/views/call_text.h"

#include "analysis/profile/names.h"
#include "support/memory.h"

enum { NAME_CHARACTERS = 48 };

char *calls_short_name(const profile_procedure *procedure)
{
    char *name = procedure ? name_for_message(procedure->name, NAME_CHARACTERS) : NULL;
    char *text = name ? text_format("%s%s", name, procedure->remark) : text_copy("the frame");

    free(name);
    return text;
}

char *calls_title(const call_subject *subject, const subject_call *call)
{
    char *name = calls_short_name(subject->procedure);
    char *title = text_format("%s %lld%s%s", subject_noun(subject), (long long)call->place.number,
                              subject->procedure ? " of " : "", subject->procedure ? name : "");

    free(name);
    return title;
}

short_text calls_format_moment(int64_t ns, int64_t duration_ns)
{
    short_text moment;
    int digits = 9;

    for (int64_t step = 1000; step <= duration_ns && digits > 3; step *= 10)
        digits--;
    snprintf(moment.text, sizeof moment.text, "%.*fs", digits, (double)ns / 1e9);
    return moment;
}
