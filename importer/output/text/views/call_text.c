/* Names and times of single calls, for sentences. */
#include "output/text/views/call_text.h"

#include "analysis/profile/names.h"

enum { NAME_CHARACTERS = 48 };

const char *calls_short_name(const profile_procedure *procedure)
{
    if (!procedure)
        return "the frame";
    return kept_format("%s%s", name_for_message(procedure->name, NAME_CHARACTERS),
                       procedure->remark);
}

const char *calls_title(const call_subject *subject, const subject_call *call)
{
    if (!subject->procedure)
        return kept_format("frame %lld", (long long)call->place.number);
    return kept_format("call %lld of %s", (long long)call->place.number,
                       calls_short_name(subject->procedure));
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
