/* nxprof why: the command line of the explanation of a slow call. */
#include "cli/calls_request.h"
#include "cli/commands.h"
#include "output/text/views/why_view.h"

static bool explain(calls_request *asked, uint64_t number, uint64_t limit, error_info *error)
{
    subject_call call;
    call_explanation why = {0};
    bool ok = calls_request_pick(asked, number, &call, error) &&
              why_explain(&asked->subject, &asked->spread, &call, &why, error);

    if (ok)
        why_print(&why, limit);
    why_free(&why);
    return ok;
}

bool command_why(int argc, char **argv, error_info *error)
{
    calls_request asked = {0};
    uint64_t number = OPTION_UNSET, limit = OPTION_UNSET;
    const option_spec options[] = {
        {"call", "N", "explain the call with this number (default: the slowest)", .count = &number},
        LIMIT_OPTION(&limit),
        CALLS_REQUEST_OPTIONS(&asked),
        {0}};
    const command_spec command = {
        .name = "nxprof why",
        .operands = "INPUT NAME",
        .summary =
            "Shows what a procedure's slowest call did that its usual call does not." SUBJECT_HELP,
        .example = "nxprof why traces update\nnxprof why traces nxp_frame --call 412",
        .options = options,
        .min_operands = 2,
        .max_operands = 2};
    bool ok = options_parse(&command, argc, argv, &asked.operands, error) &&
              calls_request_load(&asked, 1, error) &&
              explain(&asked, number, limit_or_default(limit, TABLE_ROWS), error);

    if (ok)
        run_print_notes(&asked.run.health, NULL);
    calls_request_free(&asked);
    return ok;
}
