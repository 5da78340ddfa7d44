/* Writes the call tree's heaviest paths. A frame's other callees become one merged frame, so every
 * width stays exact. */
#include "output/html/page.h"

#include "analysis/profile/call_tree.h"
#include "input/quantity.h"
#include "support/memory.h"

#include <math.h>

typedef struct {
    size_t paths; /* in and below the node */
    bool kept;
    int64_t frame; /* its place in the page's list */
} node_plan;

typedef struct {
    int64_t parent, procedure;
    double total_seconds, self_seconds;
    int64_t calls, flags;
} flame_frame;

typedef ARRAY_OF(const call_node *) node_order;

/* A parent is no lighter than its child and stands before it, so it always sorts first. */
DEFINE_POINTER_ORDER(heaviest_node_first, call_node, COMPARE(b->total_seconds, a->total_seconds),
                     COMPARE(a, b));

/* Keeps a path to every listed procedure, however light, so that each can be found in the graph.
 * Stops short of a path that `room` cannot hold. */
static void keep_each_procedure(const report_page *page, const call_node *nodes,
                                const node_order *order, node_plan *plans, size_t room)
{
    bool *has_frame = memory_alloc(page->run->profile.procedures.count + 1, sizeof *has_frame);

    FOR_EACH_POINTER (const call_node, node, order) {
        int32_t place = page_place_of(page, node->procedure);

        if (place == NOT_LISTED || has_frame[place] || node->depth > room)
            continue;
        has_frame[place] = true;
        for (size_t at = (size_t)(node - nodes); !plans[at].kept; at = nodes[at].parent, room--)
            plans[at].kept = true;
    }
    free(has_frame);
}

/* The graphs of a run share the page's room. Waits have few paths, and each figure of the heap
 * adds as many again. */
static size_t room_for(const report_page *page, time_kind time, size_t whole)
{
    static const size_t fifths[] = {[TIME_TRACED] = 2, [TIME_RUNNING] = 2, [TIME_WAITING] = 1};

    if (time_is_heap(time))
        return whole / 5;
    return page->run->profile.has_samples ? whole * fifths[time] / 5 : whole;
}

static node_plan *plan_nodes(const report_page *page, const call_tree *tree)
{
    const call_node *nodes = tree->nodes.items;
    node_plan *plans = memory_alloc(tree->nodes.count, sizeof *plans);
    node_order order = {0};

    for (size_t node = 0; (node = call_tree_next(tree, node, true));) {
        if (tree->time != TIME_TRACED && !(nodes[node].total_seconds > 0))
            continue;
        plans[node].paths = 1;
        *ARRAY_PUSH(&order) = &nodes[node];
    }
    for (size_t node = tree->nodes.count - 1; node > 0; node--)
        plans[nodes[node].parent].paths += plans[node].paths;
    ARRAY_SORT(&order, heaviest_node_first);
    for (size_t i = 0; i < order.count && i < room_for(page, tree->time, PAGE_CALL_PATHS); i++)
        plans[order.items[i] - nodes].kept = true;
    plans[0].kept = true;
    keep_each_procedure(page, nodes, &order, plans, room_for(page, tree->time, PAGE_RARE_PATHS));
    ARRAY_FREE(&order);
    return plans;
}

static void write_amount(json_writer *json, time_kind time, double amount)
{
    if (time_is_heap(time))
        json_number(json, NULL, amount);
    else
        page_time(json, NULL, amount);
}

static void write_frame(json_writer *json, time_kind time, flame_frame frame)
{
    json_begin_array(json, NULL);
    json_integer(json, NULL, frame.parent);
    json_integer(json, NULL, frame.procedure);
    write_amount(json, time, frame.total_seconds);
    write_amount(json, time, frame.self_seconds);
    json_integer(json, NULL, frame.calls);
    json_integer(json, NULL, frame.flags);
    json_end_array(json);
}

static flame_frame merge_children(const call_node *nodes, const node_plan *plans, size_t node)
{
    flame_frame merged = {plans[node].frame, NOT_LISTED, .flags = MARK_MERGED};

    for (size_t child = nodes[node].first_child; child; child = nodes[child].next_sibling) {
        if (plans[child].kept)
            continue;
        merged.total_seconds += nodes[child].total_seconds;
        merged.calls += (int64_t)plans[child].paths;
    }
    return merged;
}

static void write_frames(report_page *page, const call_tree *tree)
{
    const call_node *nodes = tree->nodes.items;
    node_plan *plans = plan_nodes(page, tree);
    int64_t frames = 0, merged_paths = 0;
    double merged_seconds = 0;

    json_begin_array(&page->json, "frames");
    for (size_t i = 0; i < tree->nodes.count; i++) {
        const call_node *node = &nodes[i];

        if (!plans[i].kept)
            continue;
        plans[i].frame = frames++;
        bool is_traced = tree->time == TIME_TRACED;
        write_frame(&page->json, tree->time,
                    (flame_frame){i ? plans[node->parent].frame : -1,
                                  page_place_of(page, node->procedure), node->total_seconds,
                                  node->own_seconds,
                                  is_traced ? node->calls : node->inclusive_samples,
                                  is_traced && node->open_frames ? MARK_OPEN : 0});

        flame_frame merged = merge_children(nodes, plans, i);
        if (!merged.calls)
            continue;
        write_frame(&page->json, tree->time, merged);
        frames++;
        merged_paths += merged.calls;
        merged_seconds += merged.total_seconds;
    }
    json_end_array(&page->json);
    if (merged_paths)
        page_note(page, "The smallest %s, with %s of the %s, are merged into grey frames.",
                  format_counted(merged_paths, "call path").text,
                  format_share(fmax(merged_seconds / nodes[0].total_seconds, 0)).text,
                  time_is_heap(tree->time) ? "total" : "time");
    free(plans);
}

void page_write_flame(report_page *page, time_kind time, const char *key)
{
    const loaded_run *run = page->run;
    call_tree_shape shape = {
        .time = time, .max_depth = PAGE_FLAME_DEPTH, .skip_library_frames = true};
    call_tree tree = {0};

    call_tree_load(&run->input, &run->profile, shape, &tree);
    json_begin_object(&page->json, key);
    if (time == TIME_TRACED && run->health.format2_traces) {
        call_tree_add_stackless(&tree, &run->profile);
        page_note(page, "Format 2 has no call stacks: its procedures stand side by side, as wide "
                        "as their self time.");
    }
    if (time == TIME_TRACED && !health_has_traced_time(&run->health))
        page_note(page, "No call was timed, so only samples can give this graph.");
    else if (time == TIME_TRACED && run->health.counted_calls)
        page_note(page, "Calls that were only counted are part of their callers here.");
    if (tree.moved_up)
        page_note(page, "Level %d also holds the %s deeper than that.", PAGE_FLAME_DEPTH,
                  format_counted((int64_t)tree.moved_up, "call path").text);
    write_frames(page, &tree);
    page_end_section(page);
    ARRAY_FREE(&tree.nodes);
}
