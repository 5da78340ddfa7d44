/* Single calls: how sentences name and place them, and the view of their spread. */
#ifndef VIEWS_CALL_TEXT_H
#define VIEWS_CALL_TEXT_H

#include "analysis/calls/spread.h"
#include "output/text/sheet.h"

/* A name that fits in a sentence. NULL stands for a frame. */
const char *calls_short_name(const profile_procedure *procedure);
/* "call 12 of update" or "frame 12". */
const char *calls_title(const call_subject *subject, const subject_call *call);
/* A time on the run's axis, with digits enough to find a call of this duration: "1.2345s". */
short_text calls_format_moment(int64_t ns, int64_t duration_ns);

/* Prints one procedure's calls, or the frames: their spread, their course and the slowest. */
void calls_print(const call_subject *subject, const call_spread *spread);

static inline double ns_to_seconds(int64_t ns)
{
    return ns < 0 ? NAN : (double)ns / 1e9;
}

#endif
