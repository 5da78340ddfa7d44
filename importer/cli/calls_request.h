/* What `calls`, `why` and `path` have in common: their input, their subject, and their notes. */
#ifndef NXPROF_CALLS_REQUEST_H
#define NXPROF_CALLS_REQUEST_H

#include "cli/commands.h"
#include "output/text/views/call_text.h"

#define SUBJECT_HELP                                                                               \
    INPUT_HELP "\nNAME is a procedure, a zone, or " LOOP_FRAMES_NAME " for the program's frames."

/* Starts as {0}, and is freed with spread_free. */
typedef struct {
    call_subject subject;
    call_spread spread;
} calls_request;

#define CALLS_REQUEST_OPTIONS(input)                                                               \
    INPUT_OPTIONS(input), INPUT_THREAD_OPTION(input), INPUT_WINDOW_OPTIONS(input), FORMAT_OPTION,  \
        SHORT_NAMES_OPTION

/* After command_parse. Loads the run, and the spread with its `wanted` slowest calls. */
bool calls_request_load(running_command *command, calls_request *asked, size_t wanted,
                        error_info *error);
/* The call with this number, or with OPTION_UNSET the slowest. */
bool calls_request_pick(const calls_request *asked, uint64_t number, subject_call *call,
                        error_info *error);

#endif
