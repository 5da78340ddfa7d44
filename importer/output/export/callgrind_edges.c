/* Readers add up the calls into a procedure to get its inclusive time. So a call that re-enters a
 * procedure is counted but has no time, and recursion counts once, as in the views. */
#include "output/export/callgrind_edges.h"

#include "analysis/profile/call_tree.h"
#include "analysis/profile/untimed.h"
#include "input/id_map.h"
#include "support/memory.h"

#include <math.h>

const profile_procedure callgrind_outside = {
    .label = "(no recorded caller)", .source_file = "", .module_name = ""};

typedef struct {
    size_t on_stack; /* its frames above the node being visited */
    size_t reentry;  /* one more than the index of an edge that re-enters it, or 0 */
    double seconds;  /* on the edges into it */
    bool has_callers;
} callee_state;

typedef struct {
    const run_profile *profile;
    const profile_procedure *untimed; /* stands for any code, so it does not recurse */
    bool with_open, is_sampled;
    edge_list *edges;
    pointer_map places;    /* by caller and callee: one more than the edge's index */
    callee_state *callees; /* by procedure */
} edge_builder;

static int64_t calls_of(const edge_builder *builder, const call_node *node)
{
    return node->calls + (builder->with_open ? node->open_frames : 0);
}

static bool has_edge(const edge_builder *builder, const call_node *node)
{
    return calls_of(builder, node) > 0 || (builder->is_sampled && node->total_seconds > 0);
}

static callee_state *callee_of(const edge_builder *builder, const profile_procedure *procedure)
{
    return &builder->callees[profile_index(builder->profile, procedure)];
}

static void add_call(edge_builder *builder, const call_node *parent, const call_node *node)
{
    size_t callee = profile_index(builder->profile, node->procedure);
    size_t caller = parent->procedure ? profile_index(builder->profile, parent->procedure) + 1 : 0;
    call_edge *edge = ARRAY_ITEM_FOR(builder->edges, &builder->places, id_pair(caller, callee),
                                     .caller = caller ? parent->procedure : &callgrind_outside,
                                     .callee = node->procedure);
    callee_state *state = &builder->callees[callee];
    double seconds =
        builder->with_open || builder->is_sampled ? node->total_seconds : node->inclusive_seconds;

    edge->calls += calls_of(builder, node);
    state->has_callers |= caller != 0;
    if (state->on_stack++ > 0 && node->procedure != builder->untimed) {
        state->reentry = (size_t)(edge - builder->edges->items) + 1;
    } else {
        edge->inclusive_seconds += seconds;
        state->seconds += seconds;
    }
}

/* A call that re-entered an open frame is inside no completed call, so the views do count its time.
 * Stacks cannot tell it from the other re-entries, but it is what the edges lack. */
static void add_reentries(const edge_builder *builder)
{
    for (size_t i = 0; i < builder->edges->count; i++) {
        call_edge *edge = &builder->edges->items[i];
        const callee_state *state = callee_of(builder, edge->callee);

        if (state->reentry == i + 1 && edge->callee->open_frames)
            edge->inclusive_seconds += fmax(edge->callee->inclusive_seconds - state->seconds, 0);
    }
}

/* The format needs a count for the calls into the stand-in, so it gets those that came out. */
static void count_untimed(call_tree *tree, const profile_procedure *untimed)
{
    for (size_t i = 1; untimed && i < tree->nodes.count; i++) {
        const call_node *node = &tree->nodes.items[i];
        call_node *parent = &tree->nodes.items[node->parent];

        if (parent->procedure == untimed) {
            parent->calls += node->calls;
            parent->open_frames += node->open_frames;
            parent->inclusive_seconds += node->inclusive_seconds;
        }
    }
}

static void edges_from_tree(const run_profile *profile, const call_tree *tree, bool with_open,
                            edge_list *edges)
{
    const call_node *nodes = tree->nodes.items;
    edge_builder builder = {.profile = profile,
                            .untimed = untimed_calls_of(profile),
                            .with_open = with_open,
                            .is_sampled = tree->time != TIME_TRACED,
                            .edges = edges,
                            .callees =
                                memory_alloc(profile->procedures.count + 1, sizeof(callee_state))};

    for (size_t last = 0, index; (index = call_tree_next(tree, last, true)); last = index) {
        for (; last != nodes[index].parent; last = nodes[last].parent)
            callee_of(&builder, nodes[last].procedure)->on_stack -=
                has_edge(&builder, &nodes[last]);
        if (has_edge(&builder, &nodes[index]))
            add_call(&builder, &nodes[nodes[index].parent], &nodes[index]);
    }
    if (!builder.is_sampled)
        add_reentries(&builder);
    ARRAY_KEEP(call_edge, edge, edges,
               edge->caller != &callgrind_outside ||
                   callee_of(&builder, edge->callee)->has_callers);
    map_free(&builder.places, NULL);
    free(builder.callees);
}

/* The views have no edge for a root call. */
static void add_root_calls(const run_profile *profile, edge_list *edges)
{
    call_edge *sums = memory_alloc(profile->procedures.count + 1, sizeof *sums);

    FOR_EACH (const call_edge, edge, edges) {
        call_edge *sum = &sums[profile_index(profile, edge->callee)];

        sum->calls += edge->calls;
        sum->inclusive_seconds += edge->inclusive_seconds;
    }
    for (size_t i = 0; i < profile->procedures.count; i++) {
        const profile_procedure *p = &profile->procedures.items[i];

        if (sums[i].calls && sums[i].calls < p->calls)
            *ARRAY_PUSH(edges) = (call_edge){
                .caller = &callgrind_outside,
                .callee = p,
                .calls = p->calls - sums[i].calls,
                .inclusive_seconds = fmax(p->inclusive_seconds - sums[i].inclusive_seconds, 0)};
    }
    free(sums);
}

bool callgrind_load_edges(const loaded_run *run, const export_options *options, edge_list *edges,
                          error_info *error)
{
    bool is_format2 = run->health.format2_traces && options->time == TIME_TRACED;

    if (is_format2 && run->input.thread) {
        error_set(error, "format 2 has callers only for all threads together");
        return error_hint(error, "leave out --thread");
    }
    if (is_format2) {
        edges_load(&run->input, &run->profile, edges);
        add_root_calls(&run->profile, edges);
        return query_check(error);
    }

    call_tree tree = {0};

    call_tree_load(&run->input, &run->profile, (call_tree_shape){.time = options->time}, &tree);
    count_untimed(&tree, untimed_calls_of(&run->profile));
    edges_from_tree(&run->profile, &tree, options->with_open, edges);
    ARRAY_FREE(&tree.nodes);
    return query_check(error);
}
