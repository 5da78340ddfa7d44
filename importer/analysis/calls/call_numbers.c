/* Counts each call at the first place that is not before it, and then adds those counts up. */
#include "analysis/calls/call_numbers.h"

int call_place_order(const call_place *a, const call_place *b)
{
    return a->procedure != b->procedure ? COMPARE(a->procedure, b->procedure)
           : a->start_ns != b->start_ns ? COMPARE(a->start_ns, b->start_ns)
           : a->trace_id != b->trace_id ? COMPARE(a->trace_id, b->trace_id)
                                        : COMPARE(a->arrival, b->arrival);
}

DEFINE_POINTER_ORDER(compare_places, call_place, call_place_order(a, b));

void call_numbers_begin(call_places *places)
{
    ARRAY_SORT(places, compare_places);
    for (size_t i = 0; i < places->count; i++)
        places->items[i]->number = 0;
}

void call_numbers_count(call_places *places, const call_place *call)
{
    size_t next = ARRAY_COUNT_LEADING(place, places, call_place_order(*place, call) < 0);

    if (next < places->count && places->items[next]->procedure == call->procedure)
        places->items[next]->number++;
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
