/* nxprof html: the command line of the HTML report. */
#include "output/html/html.h"

#include "cli/commands.h"
#include "cli/shared_options.h"
#include "support/file.h"

static bool write_report(input_request *request, html_options page, const char *path,
                         error_info *error)
{
    file_output output = {0};
    loaded_run run = {0};

    /* The file comes first, so that a bad path fails before a long import. */
    bool ok = option_check_output(path, request->path, error) &&
              file_output_open(&output, path, error) && run_load(request, &run, error) &&
              html_write(&run, page, output.stream, error) && file_output_commit(&output, error);

    if (ok) {
        health_print(&run.health, NULL);
        note_print("wrote %s", path);
    }
    file_output_discard(&output);
    run_close(&run);
    return ok;
}

bool command_html(int argc, char **argv, error_info *error)
{
    input_request request = {0};
    const char *path = "report.html";
    html_options page = {0};
    const option_spec options[] = {
        {"output|o", "FILE", "where to write (default: report.html)", .text = &path},
        INPUT_RUN_OPTION(&request),
        INPUT_THREAD_OPTION(&request),
        INPUT_WINDOW_OPTIONS(&request),
        {"no-timeline", NULL, "leave out the timeline, which takes longest",
         .flag = &page.no_timeline},
        {"source", "DIR", "where else to look for source files", .text = &page.source_tree},
        {"no-source", NULL, "leave out the text of source lines", .flag = &page.no_source},
        {0}};
    const command_spec command = {
        .name = "nxprof html",
        .operands = "INPUT",
        .summary = "Writes one web page that works offline: a flame graph, the hotspots, a "
                   "timeline,\nthe slowest calls and the health of the capture." INPUT_HELP,
        .example = "nxprof html nexus-profile-4120-1.nxtrace -o report.html\n"
                   "nxprof html profile.sqlite --run nightly --thread 'render*' -o render.html",
        .options = options,
        .min_operands = 1,
        .max_operands = 1};
    string_list operands = {0};
    bool ok = options_parse(&command, argc, argv, &operands, error);

    if (ok) {
        request.path = operands.items[0];
        request.needs_calls = !page.no_timeline;
        ok = write_report(&request, page, path, error);
    }
    strings_free(&operands);
    return ok;
}
