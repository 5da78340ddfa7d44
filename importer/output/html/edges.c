/* Writes who called whom: the heaviest pairs that the hooks saw, and those that samples saw. */
#include "output/html/page.h"

#include "analysis/profile/edges.h"
#include "analysis/profile/untimed.h"
#include "input/quantity.h"

static bool is_traced(const call_edge *edge)
{
    return edge->calls || edge->open_frames;
}

static bool is_sampled(const call_edge *edge)
{
    return edge->running_seconds > 0 || edge->waiting_seconds > 0 || edge->zone_calls;
}

DEFINE_ORDER(heaviest_edge_first, call_edge,
             COMPARE(b->running_seconds + b->waiting_seconds,
                     a->running_seconds + a->waiting_seconds),
             COMPARE(b->open_frames, a->open_frames),
             COMPARE(b->inclusive_seconds, a->inclusive_seconds));

static void begin_edge(report_page *page, const call_edge *edge)
{
    json_begin_array(&page->json, NULL);
    json_integer(&page->json, NULL, page_place_of(page, edge->caller));
    json_integer(&page->json, NULL, page_place_of(page, edge->callee));
}

static void end_edge(report_page *page, const call_edge *edge)
{
    if (edge->is_indirect)
        json_raw(&page->json, NULL, "true");
    json_end_array(&page->json);
}

static void write_lists(report_page *page, const edge_list *edges)
{
    json_writer *json = &page->json;

    json_text(json, "indirectRemark", untimed_remark(&page->run->profile));
    json_begin_array(json, "edges");
    FOR_EACH (const call_edge, edge, edges) {
        if (!is_traced(edge))
            continue;
        begin_edge(page, edge);
        json_integer(json, NULL, edge->calls);
        page_time(json, NULL, edge_seconds(edge));
        end_edge(page, edge);
    }
    json_end_array(json);
    json_begin_array(json, "sampledEdges");
    FOR_EACH (const call_edge, edge, edges) {
        if (!is_sampled(edge))
            continue;
        begin_edge(page, edge);
        page_time(json, NULL, edge->running_seconds);
        page_time(json, NULL, edge->waiting_seconds);
        json_integer(json, NULL, edge->zone_calls);
        end_edge(page, edge);
    }
    json_end_array(json);
}

void page_write_edges(report_page *page)
{
    edge_list edges = {0};
    size_t kept = 0;

    edges_load(&page->run->input, &page->run->profile, &edges);
    ARRAY_SORT(&edges, heaviest_edge_first);
    for (int tuples = 0; kept < edges.count && tuples < PAGE_EDGES; kept++)
        tuples += is_traced(&edges.items[kept]) + is_sampled(&edges.items[kept]);
    if (kept < edges.count)
        page_note(page, "Callers and callees leave out the %s with the least time.",
                  format_counted((int64_t)(edges.count - kept), "pair").text);
    edges.count = kept;
    write_lists(page, &edges);
    if (page->run->input.thread)
        page_note(page, "Callers and callees cover all threads. Percentiles are not kept for "
                        "single threads.");
    ARRAY_FREE(&edges);
}
