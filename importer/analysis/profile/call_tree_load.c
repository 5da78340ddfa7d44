/* Builds the tree in one pass over the stacks, which come parents first.
 *
 * Sampled stacks go in first. Traced ones lack their library frames, and indirect ones their
 * counted frames too. So a traced call joins the sampled node that has the same other callers, if
 * only one has. Otherwise an indirect one goes beneath the stand-in for untimed calls. */
#include "analysis/profile/call_tree.h"

#include "analysis/profile/untimed.h"
#include "input/id_map.h"
#include "support/memory.h"

#include "sampled_stacks.sql.h"
#include "stacks.sql.h"
#include "thread_stacks.sql.h"

#define SEVERAL_NODES SIZE_MAX

/* How a traced call is reached from its parent, as in v_nxp_stacks.indirect. */
typedef enum { ROUTE_DIRECT, ROUTE_UNKNOWN, ROUTE_INDIRECT } call_route;

/* Finds nodes from above, across the frames that a trace lacks. */
typedef struct {
    ARRAY_OF(size_t) anchors; /* by node: itself, or the nearest above it that the trace has */
    id_map nodes;             /* by anchor and procedure: its node with such frames between */
} frame_bridge;

/* Where a stack of the database went. Node 0 means that it is outside the chosen root. */
typedef struct {
    int64_t stack_id;
    size_t node, recursion;
    size_t own_parent; /* where a callee goes that is the program's own code */
    call_route route;  /* of a zone whose callees become its siblings */
} placed_stack;

typedef struct {
    call_tree *tree;
    const run_profile *profile;
    call_tree_shape shape;
    ARRAY_OF(placed_stack) placed;
    id_map children; /* by parent node and procedure */
    frame_bridge past_libraries, past_untimed;
    const profile_procedure *untimed;
    size_t sampled_nodes; /* SIZE_MAX until all are there */
} tree_builder;

static void bridge_add(frame_bridge *bridge, const call_node *node, size_t procedure,
                       bool is_anchor)
{
    size_t index = bridge->anchors.count, anchor = bridge->anchors.items[node->parent];

    *ARRAY_PUSH(&bridge->anchors) = is_anchor ? index : anchor;
    if (anchor != node->parent && *node->procedure->stable_id) {
        size_t *past = id_map_at(&bridge->nodes, id_pair(anchor, procedure));

        *past = *past ? SEVERAL_NODES : index;
    }
}

/* 0 unless there is just one. */
static size_t bridge_find(frame_bridge *bridge, size_t anchor, size_t procedure)
{
    size_t past = *id_map_at(&bridge->nodes, id_pair(anchor, procedure));

    return past == SEVERAL_NODES ? 0 : past;
}

static void bridge_free(frame_bridge *bridge)
{
    ARRAY_FREE(&bridge->anchors);
    id_map_free(&bridge->nodes);
}

static size_t child_of(tree_builder *builder, size_t parent, const profile_procedure *procedure)
{
    call_tree *tree = builder->tree;
    size_t index = profile_index(builder->profile, procedure);
    size_t *child = id_map_at(&builder->children, id_pair(parent, index));

    if (*child)
        return *child;

    size_t depth = tree->nodes.items[parent].depth + 1;
    bool is_traced =
        *procedure->stable_id || procedure->is_unknown_callers || procedure == builder->untimed;

    *child = tree->nodes.count;
    *ARRAY_PUSH(&tree->nodes) =
        (call_node){.procedure = procedure, .parent = parent, .depth = depth};
    bridge_add(&builder->past_libraries, &tree->nodes.items[*child], index, is_traced);
    if (*child < builder->sampled_nodes)
        bridge_add(&builder->past_untimed, &tree->nodes.items[*child], index,
                   is_traced && !procedure->is_counted);
    return *child;
}

static size_t traced_child_of(tree_builder *builder, size_t parent,
                              const profile_procedure *procedure)
{
    size_t index = profile_index(builder->profile, procedure), past = 0;

    if (builder->shape.time != TIME_TRACED &&
        !*id_map_at(&builder->children, id_pair(parent, index)))
        past = bridge_find(&builder->past_libraries, parent, index);
    return past ? past : child_of(builder, parent, procedure);
}

/* The sampled node of a call that is not known to be direct, or 0. */
static size_t find_sampled(tree_builder *builder, size_t parent, const profile_procedure *procedure,
                           call_route route)
{
    if (parent >= builder->sampled_nodes)
        return 0;

    const call_node *nodes = builder->tree->nodes.items;
    size_t index = profile_index(builder->profile, procedure);
    size_t child = *id_map_at(&builder->children, id_pair(parent, index));
    size_t past =
        bridge_find(&builder->past_untimed, builder->past_untimed.anchors.items[parent], index);
    size_t above = nodes[past].parent;

    if (route == ROUTE_UNKNOWN && child < builder->sampled_nodes && child)
        return child;
    while (above > parent)
        above = nodes[above].parent;
    return above == parent && nodes[past].parent != parent ? past : 0;
}

DEFINE_ORDER(compare_stack_ids, placed_stack, COMPARE(a->stack_id, b->stack_id));

static placed_stack find_placed(const tree_builder *builder, int64_t stack_id)
{
    placed_stack key = {.stack_id = stack_id};
    const placed_stack *found = ARRAY_FIND(&builder->placed, &key, compare_stack_ids);

    return found ? *found : key;
}

static void add_totals(call_node *node, run_query *query, bool with_inclusive)
{
    node->calls += query_integer(query);
    node->unwind_returns += query_integer(query);
    node->untimed_calls += query_integer(query);

    double inclusive_seconds = query_number(query), self_seconds = query_number(query);
    if (with_inclusive)
        node->inclusive_seconds += inclusive_seconds;
    node->self_seconds += self_seconds;
    node->open_frames += query_integer(query);
    node->open_self_seconds += query_number(query);
}

/* Finds the node for a call from `above`. Returns false if it is outside the chosen root. */
static bool place(tree_builder *builder, placed_stack above, const profile_procedure *procedure,
                  size_t (*find_child)(tree_builder *, size_t, const profile_procedure *),
                  placed_stack *stack)
{
    const call_tree_shape *shape = &builder->shape;
    const call_node *parent = &builder->tree->nodes.items[above.node];

    if (shape->root && !above.node && procedure != shape->root)
        return false;
    if (shape->fold_recursion && parent->procedure == procedure) {
        stack->node = above.node;
        stack->recursion = above.recursion + 1;
    } else if (shape->max_depth && parent->depth == shape->max_depth) {
        stack->node = child_of(builder, parent->parent, procedure);
        builder->tree->moved_up++;
    } else {
        stack->node = find_child(builder, above.node, procedure);
    }
    return true;
}

static bool place_traced(tree_builder *builder, placed_stack above,
                         const profile_procedure *procedure, call_route route, placed_stack *stack)
{
    placed_stack between = {0};

    if (route != ROUTE_DIRECT && above.node && builder->untimed) {
        if ((stack->node = find_sampled(builder, above.node, procedure, route)))
            return true;
        place(builder, above, builder->untimed, child_of, &between);
        above = between;
    }
    return place(builder, above, procedure, traced_child_of, stack);
}

static void add_traced_stack(tree_builder *builder, run_query *query)
{
    placed_stack stack = {.stack_id = query_integer(query)};
    placed_stack above = find_placed(builder, query_integer(query));
    const profile_procedure *procedure = profile_read_key(builder->profile, query);
    double indirect = query_number(query);
    call_route route = isnan(indirect) ? ROUTE_UNKNOWN
                       : indirect > 0  ? ROUTE_INDIRECT
                                       : ROUTE_DIRECT;

    route = route > above.route ? route : above.route;
    if (!procedure || !place_traced(builder, above, procedure, route, &stack))
        return;

    call_node *node = &builder->tree->nodes.items[stack.node];
    int64_t before = node->calls + node->open_frames;
    /* Samples do not see a zone, so its callees become its siblings, as at the depth limit. Either
     * way the node is left with its self time. */
    bool is_unseen = procedure->is_zone && builder->shape.time != TIME_TRACED;

    add_totals(node, query,
               !stack.recursion && node->depth != builder->shape.max_depth && !is_unseen);
    if (stack.recursion > node->recursion && node->calls + node->open_frames > before)
        node->recursion = stack.recursion;
    if (is_unseen) {
        stack.node = above.node;
        stack.route = route;
    }
    *ARRAY_PUSH(&builder->placed) = stack;
}

/* The same for a stack that was unwound, and so has its library frames. */
static bool place_unwound(tree_builder *builder, placed_stack above,
                          const profile_procedure *procedure, placed_stack *stack)
{
    if (procedure->is_own && builder->shape.skip_library_frames)
        above.node = above.own_parent;
    if (!place(builder, above, procedure, child_of, stack))
        return false;

    const profile_procedure *caller = builder->tree->nodes.items[above.node].procedure;
    bool is_kept = procedure->is_own ||
                   (caller ? caller->is_own : procedure->is_unknown_callers || builder->shape.root);
    stack->own_parent = is_kept ? stack->node : above.own_parent;
    return true;
}

static void add_heap_stacks(tree_builder *builder, heap_figure figure)
{
    const run_heap *heap = &builder->profile->heap;
    placed_stack *placed = memory_alloc(heap->frames.count + 1, sizeof *placed);

    for (size_t i = 1; i < heap->frames.count; i++) {
        if (heap->frames.items[i].is_used)
            place_unwound(builder, placed[heap->frames.items[i].parent],
                          heap_place_of(heap, i)->procedure, &placed[i]);
    }
    FOR_EACH (const heap_stack, stack, &heap->stacks) {
        const placed_stack *at = &placed[stack->innermost];
        call_node *node = &builder->tree->nodes.items[at->node];

        if (stack->kind != MEMORY_HEAP || !at->node || stack->amounts.of[figure] <= 0)
            continue;
        node->own_seconds += stack->amounts.of[figure];
        node->recursion = size_max(node->recursion, at->recursion);
    }
    free(placed);
}

static void add_sampled_stack(tree_builder *builder, run_query *query)
{
    placed_stack stack = {.stack_id = query_integer(query)};
    placed_stack above = find_placed(builder, query_integer(query));
    const profile_procedure *procedure = profile_read_code(builder->profile, query);

    if (!procedure || !place_unwound(builder, above, procedure, &stack))
        return;
    *ARRAY_PUSH(&builder->placed) = stack;

    call_node *node = &builder->tree->nodes.items[stack.node];
    node->samples += query_integer(query);
    node->running_seconds += query_number(query);
    node->waiting_seconds += query_number(query);
    node->recursion = size_max(node->recursion, stack.recursion);
}

static void add_stacks(tree_builder *builder, const run_input *input, const char *sql,
                       void (*add)(tree_builder *, run_query *))
{
    for (run_query query = query_start(input, sql); query_next(&query);)
        add(builder, &query);
    ARRAY_FREE(&builder->placed);
}

void call_tree_load(const run_input *input, const run_profile *profile, call_tree_shape shape,
                    call_tree *tree)
{
    tree_builder builder = {.tree = tree,
                            .profile = profile,
                            .shape = shape,
                            .untimed = untimed_calls_of(profile),
                            .sampled_nodes = SIZE_MAX};

    tree->time = shape.time;
    ARRAY_RESIZE(&tree->nodes, 1);
    ARRAY_RESIZE(&builder.past_libraries.anchors, 1);
    ARRAY_RESIZE(&builder.past_untimed.anchors, 1);
    if (shape.time == TIME_RUNNING || shape.time == TIME_WAITING)
        add_stacks(&builder, input, sampled_stacks_sql, add_sampled_stack);
    builder.sampled_nodes = tree->nodes.count;
    if (time_is_heap(shape.time))
        add_heap_stacks(&builder, heap_figure_of(shape.time));
    else
        add_stacks(&builder, input, input->thread ? thread_stacks_sql : stacks_sql,
                   add_traced_stack);
    bridge_free(&builder.past_libraries);
    bridge_free(&builder.past_untimed);
    id_map_free(&builder.children);
    call_tree_link(tree);
}
