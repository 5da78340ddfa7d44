/* nxprof report: the command line of the hotspot list, and of the list of exclusions. */
#include "cli/commands.h"
#include "output/text/views/excludes.h"
#include "output/text/views/hotspots.h"

enum { DEFAULT_HOT_CALLS = 10000 };

typedef struct {
    const input_request *input;
    hotspot_view view;
    bool suggest_excludes;
    const char *tiny_time;
    exclude_request excludes;
} report_request;

static bool check_options(report_request *request, error_info *error)
{
    hotspot_view *view = &request->view;
    exclude_request *excludes = &request->excludes;

    if (request->input->thread && view->sort >= SORT_P50 && view->sort <= SORT_MAX) {
        error_misuse(error, "percentiles and maxima are kept for all threads together");
        return error_hint(error, "leave out --thread, or use --sort average");
    }
    if (!request->suggest_excludes &&
        (excludes->output || request->tiny_time || excludes->hot_calls != OPTION_UNSET)) {
        error_misuse(error, "--output, --hot-calls and --tiny-time go with --suggest-excludes");
        return error_hint(error, "to save a report, redirect standard output");
    }
    if (request->suggest_excludes && (request->input->thread || printing.format != FORMAT_TABLE ||
                                      view->limit != OPTION_UNSET || view->sort != SORT_TIME))
        return error_misuse(error,
                            "--suggest-excludes takes no --thread, --format, --limit or --sort");
    if (excludes->hot_calls == OPTION_UNSET)
        excludes->hot_calls = DEFAULT_HOT_CALLS;
    view->limit = limit_or_default(view->limit, TABLE_ROWS);
    return option_seconds("--tiny-time", request->tiny_time, &excludes->tiny_seconds, error) &&
           option_check_output(excludes->output, request->input->path, error);
}

static bool print_report(const report_request *request, loaded_run *run, error_info *error)
{
    if (!request->suggest_excludes)
        return hotspots_print(run, &request->view, error);
    if (!excludes_write(run, &request->view.filter, &request->excludes, error))
        return false;
    health_drop_note(&run->health, "overhead"); /* it advises this very command */
    run_print_notes(&run->health, NULL);
    return true;
}

bool command_report(running_command *command, error_info *error)
{
    report_request request = {.input = &command->input,
                              .view.limit = OPTION_UNSET,
                              .excludes = {.hot_calls = OPTION_UNSET, .tiny_seconds = 1e-6}};
    const option_spec options[] = {
        INPUT_OPTIONS(&command->input),
        INPUT_WINDOW_OPTIONS(&command->input),
        HOTSPOT_SORT_OPTION(&request.view),
        LIMIT_OPTION(&request.view.limit),
        PROCEDURE_FILTER_OPTIONS(&request.view.filter),
        INPUT_THREAD_OPTION(&command->input),
        FORMAT_OPTION,
        SHORT_NAMES_OPTION,
        {"suggest-excludes", NULL, "write a -profile-list file of the hot tiny procedures",
         .flag = &request.suggest_excludes},
        {"hot-calls", "N", "hot means this many calls (default: 10000)",
         .count = &request.excludes.hot_calls},
        {"tiny-time", "TIME", "tiny means a shorter average (default: 1us)",
         .text = &request.tiny_time},
        {"output|o", "FILE", "where that file goes (default: standard output)",
         .text = &request.excludes.output},
        {0}};
    const command_spec spec = {
        .operands = "INPUT",
        .summary = "Lists the procedures that took the most time." INPUT_HELP,
        .example = "nxprof report nexus-profile-4120-1.nxtrace\n"
                   "nxprof report profile.sqlite --run nightly --sort calls --file \"parser/*\"\n"
                   "nxprof report traces --suggest-excludes -o excludes.txt",
        .options = options};
    bool ok = command_parse(command, spec, error) && check_options(&request, error) &&
              run_load(&command->input, &command->run, error) &&
              print_report(&request, &command->run, error);

    filter_free(&request.view.filter);
    return ok;
}
