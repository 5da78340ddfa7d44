/* nxprof heap: the command line of the list of allocations. */
#include "cli/commands.h"
#include "cli/shared_options.h"
#include "output/text/views/heap_view.h"

bool command_heap(int argc, char **argv, error_info *error)
{
    input_request request = {0};
    heap_view view = {.kind = -1, .limit = OPTION_UNSET};
    const option_spec options[] = {
        INPUT_RUN_OPTION(&request),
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
    const command_spec command = {
        .name = "nxprof heap",
        .operands = "INPUT",
        .summary =
            "Lists the procedures that allocate, from a recording made with --heap." INPUT_HELP,
        .example = "nxprof heap nxprof-traces/app-1\n"
                   "nxprof heap nxprof-traces/app-1 --sort leaked --lines",
        .options = options,
        .min_operands = 1,
        .max_operands = 1};
    string_list operands = {0};
    loaded_run run = {0};
    bool ok = options_parse(&command, argc, argv, &operands, error);

    request.path = ok ? operands.items[0] : NULL;
    view.limit = limit_or_default(view.limit, TABLE_ROWS);
    ok = ok && run_load(&request, &run, error) && heap_print(&run, &view, error);
    run_close(&run);
    filter_free(&view.filter);
    strings_free(&operands);
    return ok;
}
