/* Sums up a tree's nodes, links them, and walks them. */
#include "analysis/profile/call_tree.h"

#include "support/memory.h"

#include <math.h>
#include <string.h>

DEFINE_POINTER_ORDER(lightest_first, call_node, COMPARE(a->total_seconds, b->total_seconds),
                     strcmp(b->procedure->label, a->procedure->label));

void call_node_start_sums(call_node *node)
{
    node->first_child = 0;
    node->total_seconds = node->own_seconds;
    node->traced_seconds = node->self_seconds + node->open_self_seconds;
    node->inclusive_samples = node->samples;
    node->inclusive_running_seconds = node->running_seconds;
    node->inclusive_waiting_seconds = node->waiting_seconds;
}

void call_node_add_sums(call_node *node, const call_node *more)
{
    node->total_seconds += more->total_seconds;
    node->traced_seconds += more->traced_seconds;
    node->inclusive_samples += more->inclusive_samples;
    node->inclusive_running_seconds += more->inclusive_running_seconds;
    node->inclusive_waiting_seconds += more->inclusive_waiting_seconds;
}

static void finish_sums(call_node *node, time_kind time)
{
    node->traced_seconds = fmax(node->traced_seconds, node->inclusive_seconds);
    if (time == TIME_TRACED) {
        node->own_seconds = node->self_seconds + node->open_self_seconds;
        node->total_seconds = node->traced_seconds;
    } else if (time == TIME_RUNNING) {
        node->own_seconds = node->running_seconds;
        node->total_seconds = node->inclusive_running_seconds;
    } else if (time == TIME_WAITING) {
        node->own_seconds = node->waiting_seconds;
        node->total_seconds = node->inclusive_waiting_seconds;
    }
}

typedef ARRAY_OF(call_node *) node_list;

static void link_in_order(call_node *nodes, node_list *order)
{
    ARRAY_SORT(order, lightest_first);
    FOR_EACH_POINTER (call_node, node, order) {
        node->next_sibling = nodes[node->parent].first_child;
        nodes[node->parent].first_child = (size_t)(node - nodes);
    }
    ARRAY_FREE(order);
}

void call_tree_link_as_summed(call_tree *tree)
{
    node_list order = {0};

    for (size_t i = 0; i < tree->nodes.count; i++) {
        finish_sums(&tree->nodes.items[i], tree->time);
        if (i)
            *ARRAY_PUSH(&order) = &tree->nodes.items[i];
    }
    link_in_order(tree->nodes.items, &order);
}

void call_tree_link(call_tree *tree)
{
    call_node *nodes = tree->nodes.items;
    bool *has_children = memory_alloc(tree->nodes.count, sizeof(bool));
    node_list order = {0};

    for (size_t i = 0; i < tree->nodes.count; i++)
        call_node_start_sums(&nodes[i]);
    for (size_t i = tree->nodes.count - 1; i > 0; i--) {
        call_node *node = &nodes[i];

        if (!node->calls && !node->open_frames &&
            node->running_seconds + node->waiting_seconds + node->own_seconds == 0 &&
            !has_children[i])
            continue;
        finish_sums(node, tree->time);
        call_node_add_sums(&nodes[node->parent], node);
        has_children[node->parent] = true;
        *ARRAY_PUSH(&order) = node;
    }
    finish_sums(&nodes[0], tree->time);
    link_in_order(nodes, &order);
    free(has_children);
}

void call_tree_add_stackless(call_tree *tree, const run_profile *profile)
{
    const profile_procedure *procedures = profile->procedures.items;
    call_node *placed = memory_alloc(profile->procedures.count + 1, sizeof *placed);

    for (size_t i = 1; i < tree->nodes.count; i++) {
        const call_node *node = &tree->nodes.items[i];

        placed[node->procedure - procedures].calls += node->calls;
        placed[node->procedure - procedures].self_seconds += node->self_seconds;
    }
    for (size_t i = 0; i < profile->procedures.count; i++) {
        if (procedures[i].calls > placed[i].calls)
            *ARRAY_PUSH(&tree->nodes) = (call_node){
                .procedure = &procedures[i],
                .depth = 1,
                .calls = procedures[i].calls - placed[i].calls,
                .self_seconds = fmax(procedures[i].self_seconds - placed[i].self_seconds, 0)};
    }
    free(placed);
    call_tree_link(tree);
}

size_t call_tree_next(const call_tree *tree, size_t node, bool descend)
{
    const call_node *nodes = tree->nodes.items;

    if (descend && nodes[node].first_child)
        return nodes[node].first_child;
    while (node && !nodes[node].next_sibling)
        node = nodes[node].parent;
    return nodes[node].next_sibling;
}
