/* nxprof calls: the command line of the spread of one procedure's calls. */
#include "cli/calls_request.h"

enum { SLOWEST_ROWS = 5, LISTED_CALLS = 100 };

bool command_calls(running_command *command, error_info *error)
{
    calls_request asked = {0};
    uint64_t limit = OPTION_UNSET;
    const option_spec options[] = {
        {"limit", "N", "list the N slowest, or all with 0 (default: 5 in a table, else 100)",
         .count = &limit},
        CALLS_REQUEST_OPTIONS(&command->input),
        {0}};
    const command_spec spec = {
        .operands = "INPUT NAME",
        .summary = "Shows one procedure's calls: their spread, their course over time, and the "
                   "slowest." SUBJECT_HELP,
        .example = "nxprof calls traces update\nnxprof calls traces nxp_frame --from 2s --limit 20",
        .options = options};
    bool ok = command_parse(command, spec, error);

    if (limit == OPTION_UNSET)
        limit = printing_for_people() ? SLOWEST_ROWS : LISTED_CALLS;
    ok = ok && calls_request_load(command, &asked, limit, error);
    if (ok) {
        calls_print(&asked.subject, &asked.spread);
        run_print_notes(&command->run.health, NULL);
    }
    spread_free(&asked.spread);
    return ok;
}
