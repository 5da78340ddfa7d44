/* Writes the slowest single calls. */
#include "output/html/page.h"

#include "slowest.sql.h"

static void write_call(report_page *page, run_query *query)
{
    json_writer *json = &page->json;
    const profile_procedure *procedure = profile_read_key(&page->run->profile, query);
    const char *thread = page_read_thread(page, query);

    json_begin_object(json, NULL);
    json_integer(json, "procedure", page_place_of(page, procedure));
    json_text(json, "thread", thread);
    json_integer(json, "threadId", query_integer(query));
    json_integer(json, "depth", query_integer(query));
    page_time(json, "start", query_number(query));
    page_time(json, "duration", query_number(query));
    page_time(json, "self", query_number(query));
    page_time(json, "excluded", query_number(query));
    json_integer(json, "flags", query_integer(query) & MARK_UNWOUND);
    json_end_object(json);
}

void page_write_slowest(report_page *page)
{
    run_query query = query_start(&page->run->input, slowest_sql);
    int64_t candidates = 0;

    query_bind_integer(&query, ":each", PAGE_SLOW_CALLS_EACH);
    query_bind_integer(&query, ":limit", PAGE_SLOW_CALLS);
    json_begin_object(&page->json, "slowest");
    json_begin_array(&page->json, "calls");
    while (query_next(&query)) {
        write_call(page, &query);
        candidates = query_integer(&query);
    }
    json_end_array(&page->json);
    page_note(page, "At most %d calls of each procedure.", PAGE_SLOW_CALLS_EACH);
    if (candidates > PAGE_SLOW_CALLS)
        page_note(page, "These are the slowest %d.", PAGE_SLOW_CALLS);
    if (page->run->health.counted_calls)
        page_note(page, "Calls that were only counted are not here, and may have been slower.");
    if (page->run->input.thread)
        page_note(page,
                  "A call is here only if it is among its procedure's slowest on any thread.");
    page_end_section(page);
}
