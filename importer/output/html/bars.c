/* The longest calls get room first, since people look at what runs once a frame or a job. */
#include "output/html/bars.h"

enum { QUICK_PASS_CALLS = 5000000 };

DEFINE_POINTER_ORDER(longest_calls_first, profile_procedure,
                     COMPARE(fmax(b->average_seconds, 0), fmax(a->average_seconds, 0)),
                     profile_order(a, b));

static bar_series make_series(size_t room)
{
    return (bar_series){.room = room < 2 ? 2 : room + room % 2, .each = 1};
}

void bars_plan(const report_page *page, size_t all, bar_chart *chart)
{
    const run_profile *profile = &page->run->profile;
    procedure_list listed = {0};
    size_t left = all;

    for (size_t i = 0; i < profile->procedures.count; i++) {
        if (page->places[i] != NOT_LISTED)
            *ARRAY_PUSH(&listed) = &profile->procedures.items[i];
    }
    ARRAY_SORT(&listed, longest_calls_first);
    ARRAY_RESIZE(&chart->procedures, listed.count);
    for (size_t i = 0; i < listed.count; i++) {
        const profile_procedure *p = listed.items[i];
        size_t calls = p->calls > p->untimed_calls ? (size_t)(p->calls - p->untimed_calls) : 0;
        size_t room = left / (listed.count - i);

        if (left >= all / 2 + calls && calls <= PAGE_BARS_EACH)
            room = calls;
        room = size_min(room, size_min(calls, PAGE_BARS_EACH));
        chart->procedures.items[page_place_of(page, p)] = make_series(room);
        left -= room;
    }
    chart->loop_frames = make_series(PAGE_BARS_EACH);
    ARRAY_FREE(&listed);
}

void bars_start_next(bar_series *series)
{
    call_bar *bars = series->bars.items;

    if (series->bars.count == series->room) {
        series->bars.count /= 2;
        series->each *= 2;
        for (size_t i = 0; i < series->bars.count; i++)
            bars[i] = bars[2 * i + (bars[2 * i + 1].duration_ns > bars[2 * i].duration_ns)];
    }
    ARRAY_PUSH(&series->bars)->duration_ns = -1;
    series->last_gap = series->each;
}

DEFINE_ORDER(earliest_first, call_bar, call_place_order(&a->place, &b->place));

/* Whether the procedure's series was offered every call that has a number. */
static bool saw_every_call(const loaded_run *run, const profile_procedure *p)
{
    return !run->input.windowed && !run->input.thread && !p->open_frames &&
           (!p->untimed_calls || run->health.untimed_calls == run->health.counted_calls);
}

/* A bar comes with its call's place in order of completion. Where that is not its number and the
 * bars do not tell it either, another pass over the calls does, if it is quick or the series missed
 * some. */
void bars_number(const report_page *page, bar_chart *chart)
{
    const run_health *health = &page->run->health;
    bool is_quick = health->calls - health->counted_calls <= QUICK_PASS_CALLS;
    call_places unknown = {0};

    FOR_EACH (bar_series, series, &chart->procedures) {
        ARRAY_SORT(&series->bars, earliest_first);
        for (size_t j = 0; j < series->bars.count; j++) {
            call_place *place = &series->bars.items[j].place;

            if (!saw_every_call(page->run, place->procedure) ||
                (is_quick && series->is_unordered && series->each > 1))
                *ARRAY_PUSH(&unknown) = place;
            else if (series->is_unordered)
                place->number = series->each == 1 ? (int64_t)j + 1 : 0;
        }
    }
    call_numbers_find(page->run, &unknown);
    ARRAY_FREE(&unknown);
}

static void write_series(json_writer *json, const char *key, bar_series *series, int64_t place)
{
    int64_t start_ns = 0;

    if (!series->calls)
        return;
    json_begin_object(json, key);
    json_integer(json, "procedure", place);
    json_integer(json, "calls", series->calls);
    json_integer(json, "each", series->each);
    json_begin_array(json, "bars");
    FOR_EACH (const call_bar, bar, &series->bars) {
        JSON_INTEGERS(json, bar->place.start_ns - start_ns, bar->duration_ns, bar->excluded_ns,
                      bar->thread_id, bar->depth, bar->place.number);
        start_ns = bar->place.start_ns;
    }
    json_end_array(json);
    json_begin_array(json, "unwound");
    for (size_t i = 0; i < series->bars.count; i++) {
        if (series->bars.items[i].is_unwound)
            json_integer(json, NULL, (int64_t)i);
    }
    json_end_array(json);
    json_end_object(json);
}

void bars_write(report_page *page, bar_chart *chart)
{
    json_begin_object(&page->json, "bars");
    json_begin_array(&page->json, "procedures");
    for (size_t i = 0; i < chart->procedures.count; i++)
        write_series(&page->json, NULL, &chart->procedures.items[i], (int64_t)i);
    json_end_array(&page->json);
    write_series(&page->json, "frames", &chart->loop_frames, NOT_LISTED);
    page_end_section(page);
}

void bars_free(bar_chart *chart)
{
    for (size_t i = 0; i < chart->procedures.count; i++)
        ARRAY_FREE(&chart->procedures.items[i].bars);
    ARRAY_FREE(&chart->procedures);
    ARRAY_FREE(&chart->loop_frames.bars);
}
