/* Empties a fiber, and finds the recursion in a stack that is seen for the first time. */
#include "ingest/replay/fiber.h"

#include "ingest/read/limits.h"

bool fiber_make_room(replay_fiber *fiber, trace_store *store)
{
    if (fiber_depth(fiber) == LIMIT_DEPTH) {
        store_refuse(store, "a call stack is deeper than the limit of %d frames", LIMIT_DEPTH);
        return false;
    }
    fiber_grow(fiber, LIMIT_DEPTH);
    return true;
}

static uint64_t edge_of(const stack_node *node)
{
    return (uint64_t)node->caller << 32 | node->key.procedure;
}

static stack_node *lineage_below(replay_fiber *fiber, const stack_node *node, uint32_t distance)
{
    return distance ? fiber->lineage.items[node->key.depth - distance] : NULL;
}

/* Brings the lineage up to the present stack. Walking down from every new node instead would take
 * quadratic time in a deep recursion. */
static void update_lineage(replay_fiber *fiber)
{
    size_t depth = fiber_depth(fiber);

    while (fiber->lineage.count > 0) {
        size_t count = fiber->lineage.count;
        stack_node *node = fiber->lineage.items[count - 1];

        if (count <= depth && fiber->frames[count].node == node)
            break;
        map_set(&fiber->by_procedure, node->key.procedure,
                lineage_below(fiber, node, node->recursion));
        map_set(&fiber->by_edge, edge_of(node), lineage_below(fiber, node, node->edge_recursion));
        fiber->lineage.count--;
    }
    while (fiber->lineage.count < depth) {
        stack_node *node = fiber->frames[fiber->lineage.count + 1].node;

        map_set(&fiber->by_procedure, node->key.procedure, node);
        map_set(&fiber->by_edge, edge_of(node), node);
        *ARRAY_PUSH(&fiber->lineage) = node;
    }
}

static uint32_t distance_to(const stack_node *node, const stack_node *ancestor)
{
    return ancestor ? node->key.depth - ancestor->key.depth : 0;
}

stack_node *fiber_new_child(replay_fiber *fiber, call_ledger *ledger, uint32_t entry)
{
    stack_node *node = ledger_add_child(ledger, fiber->top->node, entry);

    update_lineage(fiber);
    node->recursion = distance_to(node, map_get(&fiber->by_procedure, node->key.procedure));
    node->edge_recursion = distance_to(node, map_get(&fiber->by_edge, edge_of(node)));
    return node;
}

void fiber_drop(replay_fiber *fiber, trace_store *store, open_reason reason)
{
    for (const call_frame *frame = fiber->frames + 1; frame <= fiber->top; frame++) {
        uint64_t until = frame == fiber->top ? fiber->clock : frame[1].entered;
        open_frame_row row = {
            .trace_id = store->trace_id,
            .thread_id = fiber->thread_id,
            .source_thread_id = fiber->source_thread_id,
            .fiber = fiber->id,
            .depth = frame->node->key.depth,
            .procedure = frame->node->key.procedure,
            .caller = frame->node->caller,
            .stack_id = frame->node->key.id,
            .start_time = store_number(frame->start_time),
            .self_ticks = store_number(until - frame->entered - frame->child_ticks),
            .reason = reason,
            .child_calls = store_number(frame->child_calls),
            .inherited = (frame->origin & FRAME_INHERITED) != 0,
            .last_time = fiber->last_time ? store_number(fiber->last_time) : STORE_NULL,
        };

        store_open_frame(store, &row);
    }
    fiber->top = fiber->frames;
}
