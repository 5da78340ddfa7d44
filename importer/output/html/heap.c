/* Writes the allocations: each figure's flame graph, the procedures, the edges and the heap's size
 * over time. */
#include "output/html/page.h"

#include "analysis/profile/edges.h"

#include "heap_levels.sql.h"

void page_amounts(json_writer *json, const heap_amounts *amounts)
{
    json_begin_array(json, NULL);
    for (size_t i = 0; i <= HEAP_LEAKED; i++)
        json_number(json, NULL, amounts->of[i]);
    json_end_array(json);
}

static void write_procedures(report_page *page)
{
    const run_profile *profile = &page->run->profile;

    json_begin_array(&page->json, "procedures");
    for (size_t i = 0; i < profile->procedures.count; i++) {
        const profile_procedure *p = &profile->procedures.items[i];

        if (page->places[i] == NOT_LISTED || p->inclusive_heap.of[HEAP_ALLOCATIONS] <= 0)
            continue;
        json_begin_array(&page->json, NULL);
        json_integer(&page->json, NULL, page->places[i]);
        page_amounts(&page->json, &p->heap);
        page_amounts(&page->json, &p->inclusive_heap);
        json_end_array(&page->json);
    }
    json_end_array(&page->json);
}

DEFINE_ORDER(most_bytes_first, call_edge, COMPARE(b->heap.of[HEAP_BYTES], a->heap.of[HEAP_BYTES]),
             COMPARE(a->caller, b->caller), COMPARE(a->callee, b->callee));

static bool write_edges(report_page *page)
{
    edge_list edges = {0};

    edges_load_heap(&page->run->profile, &edges);
    ARRAY_SORT(&edges, most_bytes_first);
    json_begin_array(&page->json, "edges");
    for (size_t i = 0; i < edges.count && i < PAGE_HEAP_EDGES; i++) {
        json_begin_array(&page->json, NULL);
        json_integer(&page->json, NULL, page_place_of(page, edges.items[i].caller));
        json_integer(&page->json, NULL, page_place_of(page, edges.items[i].callee));
        page_amounts(&page->json, &edges.items[i].heap);
        json_end_array(&page->json);
    }
    json_end_array(&page->json);

    bool has_all = edges.count <= PAGE_HEAP_EDGES;

    ARRAY_FREE(&edges);
    return has_all;
}

static void write_levels(report_page *page)
{
    run_query query = query_start(&page->run->input, heap_levels_sql);
    int64_t traces = 0;

    query_bind_integer(&query, ":limit", PAGE_HEAP_LEVELS);
    json_begin_array(&page->json, "levels");
    while (query_next(&query)) {
        json_begin_array(&page->json, NULL);
        page_time(&page->json, NULL, query_number(&query));
        page_time(&page->json, NULL, query_number(&query));
        json_integer(&page->json, NULL, query_integer(&query));
        json_integer(&page->json, NULL, query_integer(&query));
        json_end_array(&page->json);
        traces = query_integer(&query);
    }
    json_end_array(&page->json);
    if (traces > 1)
        page_note(page, "The heap over time is that of the trace with the highest peak.");
}

void page_write_heap(report_page *page)
{
    const run_profile *profile = &page->run->profile;

    if (!profile_has_heap(profile, &page->run->input))
        return;
    json_begin_object(&page->json, "heap");
    json_begin_array(&page->json, "flames");
    for (time_kind time = TIME_HEAP; time <= TIME_OF_HEAP(HEAP_LEAKED); time++) {
        if (isnan(profile_seconds(profile, time)))
            json_raw(&page->json, NULL, "null");
        else
            page_write_flame(page, time, NULL);
    }
    json_end_array(&page->json);
    write_procedures(page);
    if (!write_edges(page))
        page_note(page, "The callers with the fewest bytes are left out.");
    write_levels(page);
    page_end_section(page);
}
