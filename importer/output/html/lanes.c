/* Chooses the threads first, so that calls can be sorted into lanes in one pass. */
#include "output/html/lanes.h"

#include "timeline_threads.sql.h"

#include <inttypes.h>

static size_t *fiber_slot(lane_table *table, int64_t thread_id, int64_t fiber)
{
    return id_map_at(&table->by_fiber, id_pair((uint64_t)thread_id, (uint64_t)fiber));
}

void lanes_load(const report_page *page, lane_table *table)
{
    run_query query = query_start(&page->run->input, timeline_threads_sql);

    query_bind_integer(&query, ":limit", PAGE_THREADS);
    while (query_next(&query)) {
        int64_t thread_id = query_integer(&query);
        int64_t fiber = query_integer(&query);

        table->threads++;
        table->threads_left_out = query_integer(&query) - (int64_t)table->threads;
        *ARRAY_PUSH(&table->lanes) =
            (timeline_lane){.thread_id = thread_id, .label = page_read_thread(page, &query)};
        *id_map_at(&table->by_thread, (uint64_t)thread_id) = table->threads;
        *fiber_slot(table, thread_id, fiber) = table->threads;
    }
}

size_t lanes_look_up(lane_table *table, int64_t thread_id, int64_t fiber)
{
    size_t thread = *id_map_at(&table->by_thread, (uint64_t)thread_id);

    if (!thread)
        return NO_LANE;
    size_t *slot = fiber_slot(table, thread_id, fiber);
    if (*slot)
        return *slot - 1;
    if (table->lanes.count == table->threads + PAGE_FIBERS) {
        table->fibers_left_out = true;
        return NO_LANE;
    }
    const char *label =
        kept_format("%s, fiber %" PRId64, table->lanes.items[thread - 1].label, fiber);
    *ARRAY_PUSH(&table->lanes) = (timeline_lane){.thread_id = thread_id, .label = label};
    *slot = table->lanes.count;
    return *slot - 1;
}

void lanes_add_instant(lane_table *table, int64_t thread_id)
{
    size_t thread = *id_map_at(&table->by_thread, (uint64_t)thread_id);

    if (thread)
        table->lanes.items[thread - 1].has_instants = true;
}

void lanes_free(lane_table *table)
{
    ARRAY_FREE(&table->lanes);
    id_map_free(&table->by_thread);
    id_map_free(&table->by_fiber);
}
