/* nxprof html: the command line of the HTML report. */
#include "output/html/html.h"

#include "cli/commands.h"
#include "support/file.h"

bool command_html(running_command *command, error_info *error)
{
    const char *path = "report.html";
    html_options page = {0};
    const option_spec options[] = {
        {"output|o", "FILE", "where to write (default: report.html)", .text = &path},
        INPUT_OPTIONS(&command->input),
        INPUT_THREAD_OPTION(&command->input),
        INPUT_WINDOW_OPTIONS(&command->input),
        {"no-timeline", NULL, "leave out the timeline, which takes longest",
         .flag = &page.no_timeline},
        {"source", "DIR", "where else to look for source files", .text = &page.source_tree},
        {"no-source", NULL, "leave out the text of source lines", .flag = &page.no_source},
        {0}};
    const command_spec spec = {
        .operands = "INPUT",
        .summary = "Writes one web page that works offline: a flame graph, the hotspots, a "
                   "timeline,\nthe slowest calls and the health of the capture." INPUT_HELP,
        .example = "nxprof html nexus-profile-4120-1.nxtrace -o report.html\n"
                   "nxprof html profile.sqlite --run nightly --thread 'render*' -o render.html",
        .options = options};
    file_output output = {0};

    if (!command_parse(command, spec, error) ||
        !option_check_output(path, command->input.path, error))
        return false;
    command->input.needs_calls = !page.no_timeline;

    /* The file comes first, so that a bad path fails before a long import. */
    bool ok =
        file_output_open(&output, path, error) && run_load(&command->input, &command->run, error) &&
        html_write(&command->run, page, output.stream, error) && file_output_commit(&output, error);

    if (ok) {
        health_print(&command->run.health, NULL);
        note_print("wrote %s", path);
    }
    file_output_discard(&output);
    return ok;
}
