/* Loads the edges, and points them at the profile's procedures. */
#include "analysis/profile/edges.h"

#include "input/id_map.h"

#include "edges.sql.h"
#include "sampled_edges.sql.h"
#include "zone_edges.sql.h"

static call_edge *find_edge(const run_profile *profile, edge_list *edges, pointer_map *places,
                            call_edge ends)
{
    uint64_t key = id_pair(profile_index(profile, ends.caller),
                           2 * profile_index(profile, ends.callee) + ends.is_indirect);

    return ARRAY_ITEM_FOR(edges, places, key, ends.caller, ends.callee,
                          .is_indirect = ends.is_indirect);
}

/* Each query gives an edge's ends, which `read_end` finds, and 0 for the figures that it lacks. */
static void add_edges(run_query query, const run_profile *profile, procedure_reader *read_end,
                      edge_list *edges, pointer_map *places)
{
    while (query_next(&query)) {
        call_edge ends = {.caller = read_end(profile, &query)};

        ends.callee = read_end(profile, &query);
        ends.is_indirect = query_integer(&query);
        if (!ends.caller || !ends.callee)
            continue;

        call_edge *edge = find_edge(profile, edges, places, ends);

        edge->calls += query_integer(&query);
        edge->untimed_calls += query_integer(&query);
        edge->inclusive_seconds += query_number(&query);
        edge->open_frames += query_integer(&query);
        edge->zone_calls += query_integer(&query);
        edge->samples += query_integer(&query);
        edge->running_seconds += query_number(&query);
        edge->waiting_seconds += query_number(&query);
    }
}

DEFINE_ORDER(compare_ends, call_edge, COMPARE(a->caller, b->caller), COMPARE(a->callee, b->callee),
             COMPARE(a->is_indirect, b->is_indirect));

/* An allocation counts once for each pair on its stack, however often the pair recurs. */
void edges_load_heap(const run_profile *profile, edge_list *edges)
{
    const run_heap *heap = &profile->heap;
    pointer_map places = {0};
    ARRAY_OF(const heap_stack *) charged = {0}; /* by edge: the last stack that it counted */

    FOR_EACH (const heap_stack, stack, &heap->stacks) {
        for (size_t at = stack->top, above;
             stack->kind == MEMORY_HEAP && (above = heap->frames.items[at].parent); at = above) {
            call_edge ends = {heap_place_of(heap, above)->procedure,
                              .callee = heap_place_of(heap, at)->procedure};
            call_edge *edge = find_edge(profile, edges, &places, ends);

            ARRAY_RESIZE(&charged, edges->count);
            if (charged.items[edge - edges->items] != stack)
                heap_add(&edge->heap, &stack->amounts);
            charged.items[edge - edges->items] = stack;
        }
    }
    ARRAY_SORT(edges, compare_ends);
    ARRAY_FREE(&charged);
    map_free(&places, NULL);
}

void edges_load(const run_input *input, const run_profile *profile, edge_list *edges)
{
    pointer_map places = {0};

    add_edges(query_start(input, edges_sql), profile, profile_read_key, edges, &places);
    if (profile->has_samples)
        add_edges(query_start(input, zone_edges_sql), profile, profile_read_key, edges, &places);
    add_edges(query_start(input, sampled_edges_sql), profile, profile_read_code, edges, &places);
    ARRAY_SORT(edges, compare_ends);
    map_free(&places, NULL);
}
