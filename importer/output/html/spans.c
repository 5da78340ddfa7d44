/* Spans are kept in the order that calls end, so thinning them again is the same as adding them. */
#include "output/html/spans.h"

#include "output/html/page.h"

static const int64_t COARSEST_NS = INT64_C(1) << 60;

static bool is_short(const span *item, int64_t resolution_ns)
{
    return item->longest_ns < resolution_ns && !(item->flags & (MARK_OPEN | MARK_INHERITED));
}

static void join(span *group, const span *next)
{
    bool mixed =
        group->procedure != next->procedure || ((group->flags | next->flags) & MARK_MERGED);

    if (next->longest_ns > group->longest_ns) {
        group->longest_ns = next->longest_ns;
        group->procedure = next->procedure;
    }
    group->end_ns = next->end_ns;
    group->calls += next->calls;
    group->excluded_ns = 0;
    group->flags =
        (mixed ? MARK_MERGED : 0) | ((group->flags | next->flags) & (MARK_UNWOUND | MARK_INDIRECT));
}

/* Puts `next` after `count` spans, where there is room for one more. Returns the new count. */
static inline size_t place(span *spans, size_t count, const span *next, int64_t resolution_ns)
{
    if (is_short(next, resolution_ns)) {
        while (count && spans[count - 1].depth > next->depth &&
               spans[count - 1].start_ns >= next->start_ns)
            count--;
        span *last = count ? &spans[count - 1] : NULL;
        if (last && last->depth == next->depth && is_short(last, resolution_ns) &&
            next->start_ns >= last->start_ns && next->end_ns - last->start_ns <= resolution_ns) {
            join(last, next);
            return count;
        }
    }
    spans[count] = *next;
    return count + 1;
}

static void coarsen(span_set *set)
{
    set->resolution_ns = set->resolution_ns ? 2 * set->resolution_ns : 1;
    set->count = 0;
    FOR_EACH (span_array, lane, &set->lanes) {
        size_t kept = 0;

        for (size_t j = 0; j < lane->count; j++)
            kept = place(lane->items, kept, &lane->items[j], set->resolution_ns);
        lane->count = kept;
        set->count += kept;
    }
}

void spans_add(span_set *set, size_t lane, const span *call)
{
    if (lane >= set->lanes.count)
        ARRAY_RESIZE(&set->lanes, lane + 1);
    while (set->count >= set->budget && set->resolution_ns < COARSEST_NS)
        coarsen(set);
    if (set->count >= set->budget) {
        set->dropped_calls += call->calls;
        return;
    }

    span_array *spans = &set->lanes.items[lane];
    size_t before = spans->count;
    if (before + 1 >= spans->capacity)
        ARRAY_RESIZE(spans, before + 1);
    spans->count = place(spans->items, before, call, set->resolution_ns);
    set->count = set->count - before + spans->count;
}

size_t spans_count(const span_set *set, size_t lane)
{
    return lane < set->lanes.count ? set->lanes.items[lane].count : 0;
}

void spans_write(const span_set *set, size_t lane, json_writer *json, const char *key)
{
    json_begin_array(json, key);
    for (size_t i = 0; i < spans_count(set, lane); i++) {
        const span *item = &set->lanes.items[lane].items[i];

        json_begin_array(json, NULL);
        JSON_INTEGERS(json, item->start_ns, item->end_ns - item->start_ns, item->depth,
                      item->procedure, (int64_t)item->calls, item->flags);
        if (item->excluded_ns)
            json_integer(json, NULL, item->excluded_ns);
        json_end_array(json);
    }
    json_end_array(json);
}

void spans_free(span_set *set)
{
    for (size_t i = 0; i < set->lanes.count; i++)
        ARRAY_FREE(&set->lanes.items[i]);
    ARRAY_FREE(&set->lanes);
}
