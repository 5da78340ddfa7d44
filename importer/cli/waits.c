/* nxprof waits: the command line of the list of waits. */
#include "cli/commands.h"
#include "cli/shared_options.h"
#include "output/text/views/waits_view.h"

bool command_waits(int argc, char **argv, error_info *error)
{
    input_request request = {0};
    uint64_t limit = OPTION_UNSET;
    const option_spec options[] = {INPUT_RUN_OPTION(&request),
                                   INPUT_THREAD_OPTION(&request),
                                   INPUT_WINDOW_OPTIONS(&request),
                                   LIMIT_OPTION(&limit),
                                   FORMAT_OPTION,
                                   {0}};
    const command_spec command = {
        .name = "nxprof waits",
        .operands = "INPUT",
        .summary = "Shows where threads waited, and which thread ended each wait." INPUT_HELP,
        .example = "nxprof waits traces\nnxprof waits traces --thread render",
        .options = options,
        .min_operands = 1,
        .max_operands = 1};
    string_list operands = {0};
    loaded_run run = {0};
    run_schedule schedule = {0};
    wait_groups groups = {0};
    bool ok = options_parse(&command, argc, argv, &operands, error);

    request.path = ok ? operands.items[0] : NULL;
    ok = ok && run_load(&request, &run, error) && schedule_load(&run, false, &schedule, error);
    if (ok) {
        groups_make(&schedule, &groups);
        health_focus(&run.health, TIME_WAITING);
        schedule_add_notes(&schedule, &run.health);
        waits_print(&schedule, &groups, limit_or_default(limit, TABLE_ROWS));
        run_print_notes(&run.health, NULL);
    }
    ARRAY_FREE(&groups);
    schedule_free(&schedule);
    run_close(&run);
    strings_free(&operands);
    return ok;
}
