/* Lists the procedures, hottest first, and the edges between them.
 *
 * When they do not all fit, inclusive time decides which stay, so that callers outlast callees. */
#include "output/html/page.h"

#include "analysis/edges.h"
#include "analysis/names.h"
#include "analysis/quantity.h"
#include "support/memory.h"

#include "procedure_traits.sql.h"

#include <math.h>
#include <string.h>

typedef struct {
    int64_t threads;
    bool is_recursive;
} procedure_traits;

typedef struct {
    const profile_procedure *procedure;
    double key;
    char *json;
} listed_procedure;

typedef ARRAY_OF(listed_procedure) procedure_listing;

static int highest_key_first(const void *left, const void *right)
{
    const listed_procedure *a = left, *b = right;

    if (a->key != b->key)
        return a->key < b->key ? 1 : -1;
    return strcmp(a->procedure->label, b->procedure->label);
}

static bool is_demangled(const profile_procedure *p)
{
    return *p->linkage_name && strcmp(p->linkage_name, p->name) != 0;
}

static char *encode_procedure(const profile_procedure *p, procedure_traits traits)
{
    json_writer json = {0};
    char *bare = name_bare(p->name), *brief = text_format("%s%s", bare, p->remark);

    json_begin_object(&json, NULL);
    page_text(&json, "name", p->label, PAGE_NAME_BYTES);
    if (*bare && is_demangled(p))
        page_text(&json, "brief", brief, PAGE_NAME_BYTES);
    page_text(&json, "unit", p->unit_name, PAGE_LABEL_BYTES);
    page_text(&json, "file", p->source_file, PAGE_NAME_BYTES);
    json_integer(&json, "line", p->source_line);
    page_text(&json, "module", p->module_name, PAGE_LABEL_BYTES);
    json_integer(&json, "calls", p->calls);
    json_integer(&json, "untimed", p->untimed_calls);
    json_integer(&json, "unwinds", p->unwind_returns);
    json_integer(&json, "threads", traits.threads);
    if (traits.is_recursive)
        json_raw(&json, "recursive", "true");
    json_integer(&json, "open", p->open_frames);
    page_time(&json, "self", procedure_if_timed(p, p->self_seconds));
    page_time(&json, "openSelf", p->open_frames ? p->open_self_seconds : NAN);
    page_time(&json, "inclusive", procedure_if_timed(p, p->inclusive_seconds));
    page_time(&json, "overhead", p->overhead_seconds);
    page_time(&json, "median", p->p50_seconds);
    page_time(&json, "p99", p->p99_seconds);
    page_time(&json, "max", p->max_seconds);
    json_end_object(&json);
    free(bare);
    free(brief);
    return buffer_take(&json.out);
}

/* Fills one item for each of the profile's procedures. */
static bool load_traits(const loaded_run *run, procedure_traits *traits, error_info *error)
{
    run_query query = query_start(&run->input, procedure_traits_sql);

    while (query_next(&query)) {
        const profile_procedure *p = profile_read_key(&run->profile, &query);
        int64_t threads = query_integer(&query);

        if (p)
            traits[profile_index(&run->profile, p)] =
                (procedure_traits){threads, query_integer(&query) != 0};
    }
    return query_finish(&query, error);
}

static void choose_procedures(report_page *page, const procedure_traits *traits,
                              procedure_listing *list)
{
    const run_profile *profile = &page->run->profile;
    size_t kept = 0;
    double rest_seconds = 0;

    for (size_t i = 0; i < profile->procedures.count; i++) {
        const profile_procedure *p = &profile->procedures.items[i];

        if (!procedure_ran(p) && page->run->input.thread)
            continue;
        /* A call that never ended has no inclusive time, and is likely to be near a root. */
        *ARRAY_PUSH(list) = (listed_procedure){
            .procedure = p,
            .key = p->open_frames || !p->calls ? INFINITY
                                               : fmax(p->inclusive_seconds, p->self_seconds)};
    }
    ARRAY_SORT(list, highest_key_first);
    for (size_t bytes = 0; kept < list->count && bytes < PAGE_PROCEDURE_BYTES; kept++) {
        listed_procedure *entry = &list->items[kept];

        entry->key = procedure_measured_seconds(entry->procedure);
        entry->json =
            encode_procedure(entry->procedure, traits[profile_index(profile, entry->procedure)]);
        bytes += strlen(entry->json);
    }
    for (size_t i = kept; i < list->count; i++)
        rest_seconds += procedure_measured_seconds(list->items[i].procedure);
    if (kept < list->count)
        page_note(page, "Not listed: %s with %s of the self time. nxprof report has them all.",
                  format_counted((int64_t)(list->count - kept), "procedure").text,
                  format_share(fmax(profile_share(profile, rest_seconds), 0)).text);
    list->count = kept;
    ARRAY_SORT(list, highest_key_first);
}

static void write_procedures(report_page *page, const procedure_traits *traits)
{
    const run_profile *profile = &page->run->profile;
    procedure_listing list = {0};

    page->places = memory_alloc(profile->procedures.count + 1, sizeof *page->places);
    for (size_t i = 0; i < profile->procedures.count; i++)
        page->places[i] = NOT_LISTED;
    choose_procedures(page, traits, &list);
    json_begin_array(&page->json, "procedures");
    for (size_t i = 0; i < list.count; i++) {
        page->places[profile_index(profile, list.items[i].procedure)] = (int32_t)i;
        json_raw(&page->json, NULL, list.items[i].json);
        free(list.items[i].json);
    }
    json_end_array(&page->json);
    ARRAY_FREE(&list);
}

static int heaviest_edge_first(const void *left, const void *right)
{
    const call_edge *a = left, *b = right;

    if (a->open_frames != b->open_frames)
        return a->open_frames < b->open_frames ? 1 : -1;
    return (a->inclusive_seconds < b->inclusive_seconds) -
           (a->inclusive_seconds > b->inclusive_seconds);
}

static void write_edges(report_page *page, edge_list *edges)
{
    json_writer *json = &page->json;

    ARRAY_SORT(edges, heaviest_edge_first);
    json_begin_array(json, "edges");
    for (size_t i = 0; i < edges->count && i < PAGE_EDGES; i++) {
        const call_edge *edge = &edges->items[i];

        json_begin_array(json, NULL);
        json_integer(json, NULL, page_place_of(page, edge->caller));
        json_integer(json, NULL, page_place_of(page, edge->callee));
        json_integer(json, NULL, edge->calls);
        page_time(json, NULL, edge_seconds(edge));
        json_end_array(json);
    }
    json_end_array(json);
    if (edges->count > PAGE_EDGES)
        page_note(page, "Callers and callees leave out the %s with the least time.",
                  format_counted((int64_t)edges->count - PAGE_EDGES, "pair").text);
    if (page->run->input.thread)
        page_note(page, "Callers and callees cover all threads. Percentiles are not kept for "
                        "single threads.");
}

bool page_write_hotspots(report_page *page, error_info *error)
{
    edge_list edges = {0};
    procedure_traits *traits =
        memory_alloc(page->run->profile.procedures.count + 1, sizeof *traits);
    bool ok = load_traits(page->run, traits, error) &&
              edges_load(&page->run->input, &page->run->profile, &edges, error);

    json_begin_object(&page->json, "hotspots");
    write_procedures(page, traits);
    write_edges(page, &edges);
    page_end_section(page);
    ARRAY_FREE(&edges);
    free(traits);
    return ok;
}
