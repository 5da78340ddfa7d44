/* Counts each call at the first place that is not before it, and then adds those counts up. */
#include "analysis/calls/call_numbers.h"

int call_place_order(const call_place *a, const call_place *b)
{
    return a->procedure != b->procedure ? COMPARE(a->procedure, b->procedure)
           : a->start_ns != b->start_ns ? COMPARE(a->start_ns, b->start_ns)
           : a->trace_id != b->trace_id ? COMPARE(a->trace_id, b->trace_id)
                                        : COMPARE(a->arrival, b->arrival);
}

static int compare_places(const void *left, const void *right)
{
    return call_place_order(*(call_place *const *)left, *(call_place *const *)right);
}

void call_numbers_begin(call_places *places)
{
    ARRAY_SORT(places, compare_places);
    for (size_t i = 0; i < places->count; i++)
        places->items[i]->number = 0;
}

void call_numbers_count(call_places *places, const call_place *call)
{
    size_t low = 0, high = places->count;

    while (low < high) {
        size_t middle = (low + high) / 2;

        if (call_place_order(places->items[middle], call) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    if (low < places->count && places->items[low]->procedure == call->procedure)
        places->items[low]->number++;
}

void call_numbers_end(call_places *places)
{
    for (size_t i = 1; i < places->count; i++) {
        call_place *place = places->items[i], *before = places->items[i - 1];

        if (place != before && place->procedure == before->procedure)
            place->number += before->number;
    }
}

void call_numbers_find(const loaded_run *run, call_places *places)
{
    call_filter filter = {.whole_run = true, .abandoned = true, .no_stacks = true};

    if (!places->count)
        return;
    call_numbers_begin(places);
    for (size_t i = 0; i < places->count; i++)
        filter.to_ns = ns_max(filter.to_ns, places->items[i]->start_ns + 1);
    if (places->items[0]->procedure == places->items[places->count - 1]->procedure)
        filter.procedure = places->items[0]->procedure;

    call_cursor *cursor = calls_open(&run->input, &run->profile, &filter);

    for (const run_call *call; (call = calls_next(cursor));) {
        call_place place = call_place_of(call);

        call_numbers_count(places, &place);
    }
    call_numbers_end(places);
    calls_close(cursor);
}
