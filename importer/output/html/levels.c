/* Most calls are in no close-up, and one look at the grid says so. */
#include "output/html/levels.h"

#include "input/quantity.h"

#include "close_ups.sql.h"

enum { GRID_CELLS = 4096, ALL_CLOSE_UPS = (1 << PAGE_CLOSE_UPS) - 1 };

/* The whole level shows a longer call than this part of the run about as well. */
static const double longest_share = 0.02;
/* A stretch inside a close-up gets its own only if it is so many times shorter. */
static const int64_t least_gain = 8;

typedef struct {
    int64_t start_ns, end_ns;
    double excess_seconds; /* over the usual call */
} slow_stretch;

DEFINE_ORDER(most_excess_first, slow_stretch, COMPARE(b->excess_seconds, a->excess_seconds),
             COMPARE(a->start_ns, b->start_ns));

static void offer(zoom_levels *levels, const slow_stretch *call)
{
    int64_t length = call->end_ns - call->start_ns, margin = length / 8 + 1;

    FOR_EACH (const close_up, other, &levels->close_ups) {
        if (call->start_ns >= other->start_ns && call->end_ns <= other->end_ns &&
            length >= (other->end_ns - other->start_ns) / least_gain)
            return;
    }
    *ARRAY_PUSH(&levels->close_ups) =
        (close_up){.start_ns = call->start_ns > margin ? call->start_ns - margin : 0,
                   .end_ns = call->end_ns + margin,
                   .spans = {.budget = PAGE_CLOSE_UP_SPANS}};
}

static void make_grid(zoom_levels *levels)
{
    FOR_EACH (const close_up, level, &levels->close_ups) {
        while (level->end_ns >> levels->cell_shift >= GRID_CELLS)
            levels->cell_shift++;
    }
    ARRAY_RESIZE(&levels->cells, GRID_CELLS);
    for (size_t i = 0; i < levels->close_ups.count; i++) {
        const close_up *level = &levels->close_ups.items[i];

        for (int64_t cell = level->start_ns >> levels->cell_shift;
             cell <= level->end_ns >> levels->cell_shift; cell++)
            levels->cells.items[cell] |= 1U << i;
    }
}

static double shown_seconds(const loaded_run *run)
{
    const run_input *input = &run->input;

    return fmin(run->health.longest_seconds,
                input->windowed ? (double)(input->to_ns - input->from_ns) / 1e9 : INFINITY);
}

void levels_plan(const report_page *page, size_t close_ups, zoom_levels *levels)
{
    run_query query = query_start(&page->run->input, close_ups_sql);
    ARRAY_OF(slow_stretch) slow = {0};

    query_bind_number(&query, ":longest", longest_share * shown_seconds(page->run));
    while (query_next(&query)) {
        const profile_procedure *procedure = profile_read_key(&page->run->profile, &query);
        double start = query_number(&query), seconds = query_number(&query);
        double usual = procedure ? fmax(procedure->p50_seconds, 0) : query_number(&query);

        *ARRAY_PUSH(&slow) =
            (slow_stretch){seconds_to_ns(start), seconds_to_ns(start + seconds), seconds - usual};
    }
    ARRAY_SORT(&slow, most_excess_first);
    levels->whole.budget = PAGE_SPANS;
    for (size_t i = 0; i < slow.count && levels->close_ups.count < close_ups; i++)
        offer(levels, &slow.items[i]);
    make_grid(levels);
    ARRAY_FREE(&slow);
}

void levels_add(zoom_levels *levels, size_t lane, const span *call)
{
    size_t cell = (size_t)call->start_ns >> levels->cell_shift;

    spans_add(&levels->whole, lane, call);
    if (cell >= levels->cells.count)
        return;

    bool is_in_one_cell = cell == (size_t)call->end_ns >> levels->cell_shift;
    uint32_t near = is_in_one_cell ? levels->cells.items[cell] : ALL_CLOSE_UPS;
    for (size_t i = 0; near && i < levels->close_ups.count; i++, near >>= 1) {
        close_up *level = &levels->close_ups.items[i];

        if (near & 1 && call->start_ns <= level->end_ns && call->end_ns >= level->start_ns)
            spans_add(&level->spans, lane, call);
    }
}

void levels_finish(zoom_levels *levels)
{
    size_t kept = 0;

    FOR_EACH (close_up, level, &levels->close_ups) {
        if (level->spans.resolution_ns < levels->whole.resolution_ns && !level->spans.dropped_calls)
            levels->close_ups.items[kept++] = *level;
        else
            spans_free(&level->spans);
    }
    levels->close_ups.count = kept;
}

void levels_free(zoom_levels *levels)
{
    FOR_EACH (close_up, level, &levels->close_ups)
        spans_free(&level->spans);
    spans_free(&levels->whole);
    ARRAY_FREE(&levels->close_ups);
    ARRAY_FREE(&levels->cells);
}
