/* Chooses the usual calls, and runs the steps. */
#include "analysis/why/why_parts.h"

#include "input/quantity.h"

enum { USUAL_CALLS = 32 };

/* The usual calls come from this middle part of the spread. */
static const double usual_low = 0.3, usual_high = 0.7, percentile_error = 0.01;

typedef struct {
    subject_call call;
    double outside_ns; /* how far its duration is from the middle part */
    int64_t apart_ns;  /* how far its start is from the slow call's */
} usual_candidate;

typedef ARRAY_OF(usual_candidate) usual_candidates;

DEFINE_ORDER(most_usual_first, usual_candidate, COMPARE(a->outside_ns, b->outside_ns),
             COMPARE(a->apart_ns, b->apart_ns), call_place_order(&a->call.place, &b->call.place));

static void keep_most_usual(usual_candidates *candidates)
{
    ARRAY_SORT(candidates, most_usual_first);
    candidates->count = size_min(candidates->count, USUAL_CALLS);
}

static bool is_same_call(const subject_call *a, const subject_call *b)
{
    return a->start_ns == b->start_ns && a->end_ns == b->end_ns && a->thread_id == b->thread_id &&
           a->depth == b->depth;
}

static void choose_usual(const call_spread *spread, call_explanation *why)
{
    /* Among few calls the middle part would reach the slow ones. */
    double top = spread->calls < 10 ? 0.5 : usual_high;
    double low = spread_percentile_ns(spread, usual_low) * (1 - percentile_error);
    double high = spread_percentile_ns(spread, top) * (1 + percentile_error);
    subject_cursor cursor = subject_open(&why->subject, 0, LATEST_NS);
    usual_candidates best = {0};
    usual_candidate worst = {.outside_ns = INFINITY};

    for (const subject_call *call; (call = subject_next(&cursor));) {
        double ns = (double)call->duration_ns;
        usual_candidate next = {*call,
                                ns < low    ? low - ns
                                : ns > high ? ns - high
                                            : 0,
                                llabs(call->start_ns - why->call.start_ns)};

        if (call->is_cut || is_same_call(call, &why->call) || most_usual_first(&next, &worst) > 0)
            continue;
        *ARRAY_PUSH(&best) = next;
        if (best.count / 2 > USUAL_CALLS) {
            keep_most_usual(&best);
            worst = best.items[USUAL_CALLS - 1];
        }
    }
    keep_most_usual(&best);
    for (size_t i = 0; i < best.count && best.items[i].outside_ns == best.items[0].outside_ns; i++)
        *ARRAY_PUSH(&why->usual) = best.items[i].call;
    ARRAY_FREE(&best);
}

void why_explain(const call_subject *subject, const call_spread *spread, const subject_call *call,
                 call_explanation *why)
{
    why->subject = *subject;
    why->call = *call;
    why->thread = subject_read_thread(subject->run, call->thread_id).label;
    choose_usual(spread, why);
    for (size_t i = 0; i <= why->usual.count; i++)
        why_add(why, i, why->seconds, (double)why_call_at(why, i)->duration_ns / 1e9);
    why_load_tree(why);
    why_find_causes(why);
    why_load_samples(why);
    why_load_heap(why);
    why_load_meanwhile(why);
}

void why_free(call_explanation *why)
{
    schedule_free(&why->schedule);
    ARRAY_FREE(&why->usual);
    ARRAY_FREE(&why->nodes);
    ARRAY_FREE(&why->causes);
    ARRAY_FREE(&why->places);
    ARRAY_FREE(&why->threads);
    ARRAY_FREE(&why->marks);
}
