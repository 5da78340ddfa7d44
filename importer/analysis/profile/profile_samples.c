/* Fills in a profile's sampled times, and charges each wait to the procedure that asked for it. */
#include "analysis/profile/profile.h"

#include "ingest/samples/samples.h"

#include "sampled_codes.sql.h"
#include "sampled_hotspots.sql.h"
#include "sampled_stacks.sql.h"
#include "sampled_threads.sql.h"

#include <string.h>

/* A 95% margin is this many standard deviations. */
static const double margin_deviations = 1.96;

static void load_codes(const run_input *input, run_profile *profile)
{
    for (run_query query = query_start(input, sampled_codes_sql); query_next(&query);) {
        int64_t id = query_integer(&query);
        profile_procedure key = {.stable_id = (char *)query_text(&query)};

        key.name = (char *)query_text(&query);
        key.module_name = (char *)query_text(&query);
        *ARRAY_PUSH(&profile->codes) =
            (profile_code){id, ARRAY_FIND(&profile->procedures, &key, profile_order)};
    }
}

/* For any struct that starts with its id. */
DEFINE_ORDER(compare_ids, int64_t, COMPARE(*a, *b));

profile_procedure *profile_read_code(const run_profile *profile, run_query *query)
{
    int64_t id = query_integer(query);
    const profile_code *code = ARRAY_FIND(&profile->codes, &id, compare_ids);

    return code ? code->procedure : NULL;
}

static void load_threads(const run_input *input, run_profile *profile)
{
    for (run_query query = query_start(input, sampled_threads_sql); query_next(&query);) {
        profile->has_samples = query_integer(&query);
        profile->samples = query_integer(&query);
        profile->waiting_samples = query_integer(&query);
        profile->profiler_samples = query_integer(&query);
        profile->partial_samples = query_integer(&query);
        profile->running_seconds = query_number(&query);
        profile->waiting_seconds = query_number(&query);
        profile->profiler_seconds = query_number(&query);

        double squares = query_number(&query);
        profile->waiting_sample_seconds =
            isnan(squares) ? profile->waiting_seconds / (double)profile->waiting_samples
                           : squares / profile->waiting_seconds;
    }
}

static void load_totals(const run_input *input, run_profile *profile)
{
    double squared_margins = 0;

    for (run_query query = query_start(input, sampled_hotspots_sql); query_next(&query);) {
        profile_procedure *p = profile_read_code(profile, &query);

        if (!p)
            continue;
        p->samples += query_integer(&query);
        p->inclusive_samples += query_integer(&query);
        p->running_seconds += query_number(&query);
        p->inclusive_running_seconds += query_number(&query);
        p->library_running_seconds += query_number(&query);
        p->waiting_seconds += query_number(&query);
        p->inclusive_waiting_seconds += query_number(&query);
        p->library_waiting_seconds += query_number(&query);

        double squared_margin = query_number(&query);
        squared_margins += squared_margin;
        p->margin_seconds = hypot(p->margin_seconds, sqrt(squared_margin));
        p->inclusive_margin_seconds =
            hypot(p->inclusive_margin_seconds, sqrt(query_number(&query)));
        if (p->is_unplaced && strcmp(p->name, NOT_SAMPLED_NAME) == 0) {
            profile->not_sampled_seconds = p->running_seconds;
            profile->not_sampled_waiting_seconds = p->waiting_seconds;
        }
    }
    FOR_EACH (profile_procedure, p, &profile->procedures) {
        p->margin_seconds += p->is_unplaced ? 0 : profile->not_sampled_seconds;
        p->inclusive_margin_seconds += p->is_unplaced ? 0 : profile->not_sampled_seconds;
    }
    if (profile->running_seconds > 0)
        profile->sample_seconds =
            squared_margins / pow(margin_deviations, 2) / profile->running_seconds;
}

typedef struct {
    int64_t stack_id;
    profile_procedure *owner;
    const profile_procedure *entry; /* the library function that the owner called, or NULL */
    double seconds;
} waiting_stack;

DEFINE_ORDER(by_owner_and_entry, waiting_stack, COMPARE((uintptr_t)a->owner, (uintptr_t)b->owner),
             COMPARE((uintptr_t)a->entry, (uintptr_t)b->entry));

/* The stacks are in order of owner and entry. */
static void choose_entries(const waiting_stack *stacks, size_t count)
{
    double sum = 0, most = 0;

    for (size_t i = 0; i < count; i++) {
        if (i && by_owner_and_entry(&stacks[i - 1], &stacks[i]))
            sum = 0;
        if (i && stacks[i - 1].owner != stacks[i].owner)
            most = 0;
        sum += stacks[i].seconds;
        if (stacks[i].owner && sum > most) {
            most = sum;
            stacks[i].owner->waited_in = stacks[i].entry;
        }
    }
}

static void charge_waits(const run_input *input, run_profile *profile)
{
    run_query query = query_start(input, sampled_stacks_sql);
    ARRAY_OF(waiting_stack) stacks = {0};

    query_bind_integer(&query, ":waits", 1);
    while (query_next(&query)) {
        waiting_stack stack = {.stack_id = query_integer(&query)};
        int64_t parent_id = query_integer(&query);
        const waiting_stack *parent = ARRAY_FIND(&stacks, &parent_id, compare_ids);
        profile_procedure *top = profile_read_code(profile, &query);

        if (!top)
            continue;
        query_integer(&query); /* its running samples, and their time */
        query_number(&query);
        stack.seconds = query_number(&query);
        stack.owner = top->is_own ? top : parent ? parent->owner : NULL;
        if (!top->is_own)
            stack.entry = parent && parent->entry ? parent->entry : top;
        (stack.owner ? stack.owner : top)->waited_seconds += stack.seconds;
        *ARRAY_PUSH(&stacks) = stack;
    }
    ARRAY_SORT(&stacks, by_owner_and_entry);
    choose_entries(stacks.items, stacks.count);
    ARRAY_FREE(&stacks);
}

void profile_load_samples(const run_input *input, run_profile *profile)
{
    load_codes(input, profile);
    load_threads(input, profile);
    load_totals(input, profile);
    charge_waits(input, profile);
}

double profile_margin_of(const run_profile *profile, time_kind time, double seconds)
{
    if (time == TIME_RUNNING)
        return margin_deviations * sqrt(seconds * profile->sample_seconds) +
               profile->not_sampled_seconds;
    if (time == TIME_WAITING)
        return margin_deviations * sqrt(seconds * profile->waiting_sample_seconds) +
               profile->not_sampled_waiting_seconds;
    return NAN;
}

double profile_per_call(const run_profile *profile, double running_seconds, int64_t calls)
{
    bool is_known = profile->is_per_call && calls > 0 && running_seconds > 0;

    return is_known ? running_seconds / (double)calls : NAN;
}
