/* A call's stack says what it is inside. Its times alone cannot, since a coarse clock gives many
 * calls no length. */
#include "output/export/nesting.h"

static int64_t advance(call_nesting *nesting, int64_t time_ns)
{
    time_ns = ns_min(ns_max(time_ns, nesting->from_ns), nesting->to_ns);
    return nesting->now_ns = ns_max(nesting->now_ns, time_ns);
}

static nested_call *top_of(const call_nesting *nesting)
{
    return nesting->stack.count ? &nesting->stack.items[nesting->stack.count - 1] : NULL;
}

static bool needs_stand_in(const call_nesting *nesting, const nested_call *call)
{
    return call->is_indirect && call->call.procedure && nesting->untimed.procedure;
}

static void leave(call_nesting *nesting, int64_t latest_ns)
{
    nested_call done = nesting->stack.items[--nesting->stack.count];

    nesting->sink->leave(nesting->sink->context, &done.call,
                         advance(nesting, ns_min(done.end_ns, latest_ns)));
    if (needs_stand_in(nesting, &done))
        nesting->sink->leave(nesting->sink->context, &nesting->untimed, nesting->now_ns);
}

/* Depth is not enough where the call's own caller was untimed, and so is missing. An open call's
 * end is only a lower bound. */
static bool is_inside(const nested_call *call, const nested_call *outer)
{
    return call->depth > outer->depth &&
           (outer->call.span == SPAN_OPEN || call->start_ns < outer->end_ns ||
            (call->call.span != SPAN_OPEN && call->end_ns <= outer->end_ns));
}

static void enter(call_nesting *nesting, const nested_call *call)
{
    while (top_of(nesting) && !is_inside(call, top_of(nesting)))
        leave(nesting, call->start_ns);
    *ARRAY_PUSH(&nesting->stack) = *call;
    if (needs_stand_in(nesting, call))
        nesting->sink->enter(nesting->sink->context, &nesting->untimed,
                             advance(nesting, call->start_ns));
    nesting->sink->enter(nesting->sink->context, &call->call, advance(nesting, call->start_ns));
}

DEFINE_ORDER(in_order_of_entry, nested_call, COMPARE(a->first_inside, b->first_inside),
             COMPARE(a->depth, b->depth));

/* For two calls that start together. A deeper one of no length could instead be the last thing
 * that an earlier call did. */
static bool completed_inside(const nested_call *call, const nested_call *outer)
{
    return call->depth > outer->depth &&
           (call->parent_stack_id == outer->stack_id || call->end_ns > call->start_ns);
}

/* The waiting calls start together, and callees stand just before their callers. A call was entered
 * right before the first of those that completed inside it. */
static void enter_waiting(call_nesting *nesting)
{
    nested_call *calls = nesting->waiting.items;

    for (size_t i = 0; i < nesting->waiting.count; i++) {
        size_t first = i;

        while (first > 0 && completed_inside(&calls[first - 1], &calls[i]))
            first = calls[first - 1].first_inside;
        calls[i].first_inside = first;
    }
    ARRAY_SORT(&nesting->waiting, in_order_of_entry);
    for (size_t i = 0; i < nesting->waiting.count; i++)
        enter(nesting, &calls[i]);
    nesting->waiting.count = 0;
}

void nesting_add(call_nesting *nesting, const nested_call *call)
{
    if (nesting->waiting.count && nesting->waiting.items[0].start_time != call->start_time)
        enter_waiting(nesting);
    *ARRAY_PUSH(&nesting->waiting) = *call;
}

void nesting_end_track(call_nesting *nesting)
{
    enter_waiting(nesting);
    while (nesting->stack.count)
        leave(nesting, INT64_MAX);
    nesting->now_ns = 0;
}

void nesting_free(call_nesting *nesting)
{
    ARRAY_FREE(&nesting->waiting);
    ARRAY_FREE(&nesting->stack);
}
