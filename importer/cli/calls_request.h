/* What `calls`, `why` and `path` have in common: their input, their subject, and their doubts. */
#ifndef NXPROF_CALLS_REQUEST_H
#define NXPROF_CALLS_REQUEST_H

#include "cli/shared_options.h"
#include "output/text/views/call_text.h"

#define SUBJECT_HELP                                                                               \
    INPUT_HELP "\nNAME is a procedure, a zone, or " FRAMES_NAME " for the program's frames."

/* Starts as {0}. */
typedef struct {
    input_request request;
    string_list operands;
    loaded_run run;
    call_subject subject;
    call_spread spread;
} calls_request;

#define CALLS_REQUEST_OPTIONS(asked)                                                               \
    INPUT_RUN_OPTION(&(asked)->request), INPUT_THREAD_OPTION(&(asked)->request),                   \
        INPUT_WINDOW_OPTIONS(&(asked)->request), FORMAT_OPTION, SHORT_NAMES_OPTION

/* After options_parse. Loads the run, and the spread with its `wanted` slowest calls. */
bool calls_request_load(calls_request *asked, size_t wanted, error_info *error);
/* The call with this number, or with OPTION_UNSET the slowest. Fails if its time is not known. */
bool calls_request_pick(const calls_request *asked, uint64_t number, subject_call *call,
                        error_info *error);
void calls_request_free(calls_request *asked);

#endif
