/* nxprof tree: the command line of the call tree. */
#include "cli/commands.h"
#include "output/text/views/tree_view.h"

enum { TABLE_DEPTH = 40, TABLE_MIN_PERCENT = 1 };
/* Upside down, a tree has a node for each frame of each stack, so deep recursion needs a limit. */
enum { BOTTOM_UP_DEPTH = 1000 };

static bool check_stacks(const loaded_run *run, time_kind time, error_info *error)
{
    if (time == TIME_TRACED && run->health.count_traces && !health_has_traced_time(&run->health))
        return run_fail_untimed(run, error);
    if (time != TIME_TRACED || run->health.format2_traces < run->health.traces ||
        !run->health.traces)
        return true;
    error_set(error, "%s is in format 2, which has no call stacks", run->input.path);
    return error_hint(error, "`nxprof callers` shows one procedure's callers and callees");
}

bool command_tree(running_command *command, error_info *error)
{
    tree_view view = {.max_depth = OPTION_UNSET, .min_percent = -1};
    const char *root = NULL;
    bool unfold = false, bottom_up = false;
    int time = -1;
    const option_spec options[] = {
        INPUT_OPTIONS(&command->input),
        INPUT_WINDOW_OPTIONS(&command->input),
        TIME_OPTION(&time),
        {"root", "NAME", "start at this procedure, wherever it was called", .text = &root},
        {"depth", "N", "show N levels, or all with 0 (default: 40 in a table)",
         .count = &view.max_depth},
        {"min-share", "PERCENT", "hide what took less of the tree (default: 1 in a table)",
         .number = &view.min_percent},
        {"bottom-up", NULL, "show each function's callers beneath it", .flag = &bottom_up},
        {"unfold", NULL, "show each level of a procedure that calls itself", .flag = &unfold},
        INPUT_THREAD_OPTION(&command->input),
        FORMAT_OPTION,
        SHORT_NAMES_OPTION,
        {0}};
    const command_spec spec = {.operands = "INPUT",
                               .summary = "Shows the call tree, heaviest calls first." INPUT_HELP,
                               .example = "nxprof tree nexus-profile-4120-1.nxtrace\n"
                                          "nxprof tree traces --root render --min-share 5\n"
                                          "nxprof tree traces --bottom-up",
                               .options = options};
    loaded_run *run = &command->run;
    call_tree tree = {0};
    call_tree_shape shape = {0};
    const profile_procedure *named = NULL;

    if (!command_parse(command, spec, error) || !run_load(&command->input, run, error) ||
        !run_choose_time(run, time, &shape.time, error) || !check_stacks(run, shape.time, error) ||
        (root && !lookup_procedure(&run->profile, root, &named, error)))
        return false;
    if (bottom_up && view.max_depth == OPTION_UNSET && !printing_for_people())
        view.max_depth = BOTTOM_UP_DEPTH;
    view.max_depth = limit_or_default(view.max_depth, TABLE_DEPTH);
    if (view.min_percent < 0)
        view.min_percent = printing_for_people() ? TABLE_MIN_PERCENT : 0;
    view.has_root = root != NULL;
    shape.fold_recursion = !unfold;
    shape.root = bottom_up ? NULL : named;
    /* A library function that is asked about can be among the frames that are skipped. */
    shape.skip_library_frames = !bottom_up || !named || named->is_own;
    call_tree_load(&run->input, &run->profile, shape, &tree);
    if (bottom_up)
        call_tree_invert(&tree, &run->profile, named, view.max_depth, view.min_percent / 100);

    bool ok = query_check(error);
    if (ok)
        tree_print(run, &tree, &view);
    ARRAY_FREE(&tree.nodes);
    return ok;
}
