/* nxprof callers: one procedure, with the calls into it and out of it. */
#include "cli/commands.h"
#include "output/text/views/callers_view.h"

#include <math.h>
#include <string.h>

DEFINE_ORDER(heaviest_first, neighbour, COMPARE(b->key, a->key),
             COMPARE(b->edge.inclusive_seconds, a->edge.inclusive_seconds),
             strcmp(a->other->label, b->other->label),
             COMPARE(a->edge.is_indirect, b->edge.is_indirect));

/* A zone's calls are its function's for a sampled time, unless no trace has that function. */
static bool is_listed_with_function(const call_edge *edge, int64_t zone_calls)
{
    return edge->caller->is_zone && edge->calls && zone_calls;
}

static void collect(const edge_list *edges, neighbourhood *around)
{
    const profile_procedure *p = around->procedure;
    call_edge rest = {.calls = p->calls,
                      .untimed_calls = p->untimed_calls,
                      .open_frames = p->open_frames,
                      .inclusive_seconds = NAN};
    int64_t zone_calls = 0;

    FOR_EACH (const call_edge, edge, edges)
        zone_calls += edge->callee == p ? edge->zone_calls : 0;
    FOR_EACH (const call_edge, edge, edges) {
        double key = fmax(edge_time(edge, around->time), 0);

        if (time_is_heap(around->time)
                ? key == 0
                : around->time == TIME_TRACED && !edge->calls && !edge->open_frames)
            continue;
        if (edge->caller == p)
            *ARRAY_PUSH(&around->callees) = (neighbour){edge->callee, *edge, key};
        if (edge->callee == p) {
            if (around->time == TIME_TRACED || !is_listed_with_function(edge, zone_calls))
                *ARRAY_PUSH(&around->callers) = (neighbour){edge->caller, *edge, key};
            rest.calls -= edge->calls;
            rest.untimed_calls -= edge->untimed_calls;
            rest.open_frames -= edge->open_frames;
        }
    }
    ARRAY_SORT(&around->callers, heaviest_first);
    ARRAY_SORT(&around->callees, heaviest_first);
    /* With recursion the edges overlap, so subtracting their times would prove nothing. */
    if (rest.calls == p->calls && rest.open_frames == p->open_frames &&
        rest.calls > rest.untimed_calls)
        rest.inclusive_seconds = p->inclusive_seconds;
    if ((rest.calls > 0 || rest.open_frames > 0) && !time_is_heap(around->time))
        *ARRAY_PUSH(&around->callers) = (neighbour){NULL, rest, 0};
}

static bool check_traced(const neighbourhood *around, error_info *error)
{
    if (around->time != TIME_TRACED || around->procedure->has_calls)
        return true;
    error_set(error, "only samples saw %s, so it has no traced time", around->procedure->label);
    return error_hint(error, "use --sort running or --sort waiting");
}

bool command_callers(running_command *command, error_info *error)
{
    neighbourhood around = {.limit = OPTION_UNSET};
    int time = -1;
    const option_spec options[] = {INPUT_OPTIONS(&command->input),
                                   INPUT_WINDOW_OPTIONS(&command->input),
                                   TIME_OPTION(&time),
                                   LIMIT_OPTION(&around.limit),
                                   FORMAT_OPTION,
                                   SHORT_NAMES_OPTION,
                                   {0}};
    const command_spec spec = {
        .operands = "INPUT NAME",
        .summary =
            "Shows who called one procedure, and what it called." INPUT_HELP
            "\nNAME is a name, a symbol, a stable id or a glob. C++ parameters are optional.",
        .example = "nxprof callers nexus-profile-4120-1.nxtrace Parser::next",
        .options = options};
    loaded_run *run = &command->run;
    edge_list edges = {0};

    if (!command_parse(command, spec, error) || !run_load(&command->input, run, error) ||
        !run_choose_time(run, time, &around.time, error) ||
        !lookup_procedure(&run->profile, command->operands.items[1], &around.procedure, error) ||
        !check_traced(&around, error))
        return false;
    if (time_is_heap(around.time))
        edges_load_heap(&run->profile, &edges);
    else
        edges_load(&run->input, &run->profile, &edges);
    collect(&edges, &around);
    around.limit = limit_or_default(around.limit, TABLE_ROWS);

    bool ok = query_check(error);
    if (ok)
        callers_print(run, &around);
    ARRAY_FREE(&around.callers);
    ARRAY_FREE(&around.callees);
    ARRAY_FREE(&edges);
    return ok;
}
