/* Loads the edges, and points them at the profile's procedures. */
#include "analysis/profile/edges.h"

#include "input/id_map.h"

#include "edges.sql.h"
#include "sampled_edges.sql.h"
#include "zone_edges.sql.h"

/* Each query gives an edge's ends, which `read_end` finds, and 0 for the figures that it lacks. */
static void add_edges(const run_input *input, const run_profile *profile, const char *sql,
                      procedure_reader *read_end, edge_list *edges)
{
    for (run_query query = query_start(input, sql); query_next(&query);) {
        call_edge edge = {.caller = read_end(profile, &query)};

        edge.callee = read_end(profile, &query);
        edge.is_indirect = query_integer(&query);
        edge.calls = query_integer(&query);
        edge.untimed_calls = query_integer(&query);
        edge.inclusive_seconds = query_number(&query);
        edge.open_frames = query_integer(&query);
        edge.zone_calls = query_integer(&query);
        edge.samples = query_integer(&query);
        edge.running_seconds = query_number(&query);
        edge.waiting_seconds = query_number(&query);
        if (edge.caller && edge.callee)
            *ARRAY_PUSH(edges) = edge;
    }
}

static int compare_ends(const void *left, const void *right)
{
    const call_edge *a = left, *b = right;

    return a->caller != b->caller   ? COMPARE(a->caller, b->caller)
           : a->callee != b->callee ? COMPARE(a->callee, b->callee)
                                    : COMPARE(a->is_indirect, b->is_indirect);
}

static void merge_twins(edge_list *edges)
{
    size_t kept = 0;

    ARRAY_SORT(edges, compare_ends);
    for (size_t i = 0; i < edges->count; i++) {
        const call_edge *edge = &edges->items[i];

        if (!kept || compare_ends(&edges->items[kept - 1], edge)) {
            edges->items[kept++] = *edge;
            continue;
        }

        call_edge *sum = &edges->items[kept - 1];
        sum->calls += edge->calls;
        sum->zone_calls += edge->zone_calls;
        sum->untimed_calls += edge->untimed_calls;
        sum->open_frames += edge->open_frames;
        sum->inclusive_seconds += edge->inclusive_seconds;
        sum->samples += edge->samples;
        sum->running_seconds += edge->running_seconds;
        sum->waiting_seconds += edge->waiting_seconds;
    }
    edges->count = kept;
}

/* An allocation counts once for each pair on its stack, however often the pair recurs. */
void edges_load_heap(const run_profile *profile, edge_list *edges)
{
    const run_heap *heap = &profile->heap;
    id_map numbers = {0};
    ARRAY_OF(size_t) charged = {0}; /* by edge: the last stack that it counted, plus 1 */

    for (size_t i = 0; i < heap->stacks.count; i++) {
        const heap_stack *stack = &heap->stacks.items[i];

        for (size_t at = stack->top, above;
             stack->kind == MEMORY_HEAP && (above = heap->frames.items[at].parent); at = above) {
            call_edge ends = {heap_place_of(heap, above)->procedure,
                              .callee = heap_place_of(heap, at)->procedure};
            size_t *number = id_map_at(&numbers, id_pair(profile_index(profile, ends.caller),
                                                         profile_index(profile, ends.callee)));

            if (!*number) {
                *ARRAY_PUSH(edges) = ends;
                *number = edges->count;
            }
            ARRAY_RESIZE(&charged, edges->count);
            if (charged.items[*number - 1] != i + 1)
                heap_add(&edges->items[*number - 1].heap, &stack->amounts);
            charged.items[*number - 1] = i + 1;
        }
    }
    ARRAY_SORT(edges, compare_ends);
    ARRAY_FREE(&charged);
    id_map_free(&numbers);
}

void edges_load(const run_input *input, const run_profile *profile, edge_list *edges)
{
    add_edges(input, profile, edges_sql, profile_read_key, edges);
    if (profile->has_samples)
        add_edges(input, profile, zone_edges_sql, profile_read_key, edges);
    add_edges(input, profile, sampled_edges_sql, profile_read_code, edges);
    merge_twins(edges);
}
