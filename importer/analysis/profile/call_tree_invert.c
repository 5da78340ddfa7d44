/* Builds the tree of callers a level at a time, so that what will be hidden is never built.
 *
 * Each node of the tree that has time or calls of its own gets a walker, which carries those
 * figures up through the node's callers and adds them to a new node at each step. */
#include "analysis/profile/call_tree.h"

#include "input/id_map.h"

typedef struct {
    const call_node *source; /* whose figures it carries */
    size_t at;               /* the next node to pass, in the old tree */
    size_t made;             /* the last one passed, in the new */
} tree_walker;

static void add_sums(call_node *node, const call_node *source)
{
    node->inclusive_seconds += source->inclusive_seconds;
    call_node_add_sums(node, source);
}

/* Leaves each node's own figures in the fields of its sums. With `only`, a node of another
 * procedure gives them to its caller, so they reach the innermost call of `only` just once. */
static void gather(call_tree *tree, const profile_procedure *only)
{
    call_node *nodes = tree->nodes.items;

    for (size_t i = 0; i < tree->nodes.count; i++) {
        nodes[i].inclusive_seconds = nodes[i].self_seconds;
        call_node_start_sums(&nodes[i]);
    }
    for (size_t i = tree->nodes.count - 1; only && i > 0; i--) {
        if (nodes[i].procedure != only)
            add_sums(&nodes[nodes[i].parent], &nodes[i]);
    }
}

static void add_figures(call_node *node, const call_node *source)
{
    add_sums(node, source);
    node->calls += source->calls;
    node->unwind_returns += source->unwind_returns;
    node->untimed_calls += source->untimed_calls;
    node->open_frames += source->open_frames;
    if (node->depth > 1)
        return;
    node->own_seconds += source->own_seconds;
    node->self_seconds += source->self_seconds;
    node->open_self_seconds += source->open_self_seconds;
    node->samples += source->samples;
    node->running_seconds += source->running_seconds;
    node->waiting_seconds += source->waiting_seconds;
}

static void step(call_tree *inverted, pointer_map *children, const run_profile *profile,
                 const call_node *passed, tree_walker *walker)
{
    size_t depth = inverted->nodes.items[walker->made].depth + 1;
    call_node *node =
        ARRAY_ITEM_FOR(&inverted->nodes, children,
                       id_pair(walker->made, profile_index(profile, passed->procedure)),
                       .procedure = passed->procedure, .parent = walker->made, .depth = depth);

    add_figures(node, walker->source);
    node->recursion = size_max(node->recursion, passed->recursion);
    walker->made = (size_t)(node - inverted->nodes.items);
    walker->at = passed->parent;
}

static bool has_figures(const call_node *node)
{
    return node->calls || node->open_frames ||
           node->inclusive_running_seconds + node->inclusive_waiting_seconds > 0 ||
           node->total_seconds > 0;
}

void call_tree_invert(call_tree *tree, const run_profile *profile, const profile_procedure *only,
                      size_t max_depth, double least_share)
{
    call_tree inverted = {.time = tree->time, .is_inverted = true};
    ARRAY_OF(tree_walker) walkers = {0};

    gather(tree, only);
    ARRAY_RESIZE(&inverted.nodes, 1);
    for (size_t i = 1; i < tree->nodes.count; i++) {
        const call_node *node = &tree->nodes.items[i];

        if ((only && node->procedure != only) || !has_figures(node))
            continue;
        *ARRAY_PUSH(&walkers) = (tree_walker){node, i, 0};
        add_sums(&inverted.nodes.items[0], node);
    }

    double least_seconds = inverted.nodes.items[0].total_seconds * least_share;
    /* One level more than is shown tells which rows have hidden callers. */
    for (size_t depth = 0; walkers.count && (!max_depth || depth <= max_depth); depth++) {
        pointer_map children = {0};

        FOR_EACH (tree_walker, walker, &walkers)
            step(&inverted, &children, profile, &tree->nodes.items[walker->at], walker);
        ARRAY_KEEP(tree_walker, walker, &walkers,
                   walker->at && inverted.nodes.items[walker->made].total_seconds >= least_seconds);
        map_free(&children, NULL);
    }
    ARRAY_FREE(&walkers);
    call_tree_link_as_summed(&inverted);
    ARRAY_FREE(&tree->nodes);
    *tree = inverted;
}
