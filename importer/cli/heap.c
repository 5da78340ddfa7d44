/* nxprof heap: the command line of the list of allocations. */
#include "cli/commands.h"
#include "output/text/views/heap_view.h"

bool command_heap(running_command *command, error_info *error)
{
    heap_view view = {.kind = -1, .limit = OPTION_UNSET};
    const option_spec options[] = {
        INPUT_OPTIONS(&command->input),
        {"sort", HEAP_FIGURE_NAMES, "what to rank by (default: allocations)", .choice = &view.sort},
        {"lines", NULL, "give each line a row (default: a procedure, with its heaviest line)",
         .flag = &view.by_line},
        {"kind", MEMORY_KIND_NAMES, "only the heap, nxp_allocated or VirtualAlloc",
         .choice = &view.kind},
        LIMIT_OPTION(&view.limit),
        PROCEDURE_FILTER_OPTIONS(&view.filter),
        FORMAT_OPTION,
        SHORT_NAMES_OPTION,
        {0}};
    const command_spec spec = {
        .operands = "INPUT",
        .summary =
            "Lists the procedures that allocate, from a recording made with --heap." INPUT_HELP,
        .example = "nxprof heap nxprof-traces/app-1\n"
                   "nxprof heap nxprof-traces/app-1 --sort leaked --lines",
        .options = options};
    bool ok =
        command_parse(command, spec, error) && run_load(&command->input, &command->run, error);

    view.limit = limit_or_default(view.limit, TABLE_ROWS);
    ok = ok && heap_print(&command->run, &view, error);
    filter_free(&view.filter);
    return ok;
}
