/* Checks samples against the hooks: both measure the time inside a procedure, by different means.
 *
 * Each gives a range, and only ranges that do not meet are a contradiction. Queued time and the
 * profiler's may be in either. A tail call takes its caller off the sampled stack while the trace
 * may go on charging it, so the least that samples must show is the self time, less all the
 * untimed code that ran directly under one of its callers. */
#include "analysis/health/health.h"

#include "analysis/profile/call_tree.h"
#include "analysis/profile/names.h"
#include "input/quantity.h"
#include "support/memory.h"

#include "sampled_coverage.sql.h"
#include "sampled_stack_times.sql.h"

enum { NAME_CHARACTERS = 40 };

/* Wider than a 95% margin, since a run has many procedures. */
static const double deviations = 3.5;
/* A smaller difference would mislead nobody. */
static const double least_part = 0.1, least_share = 0.01, least_seconds = 0.005;
/* What a call runs before its entry hook and after its exit hook. */
static const double unhooked_call_seconds = 20e-9;

typedef struct {
    double placed, loose, variance; /* as in sampled_stack_times.sql */
} sampled_time;

typedef struct {
    int64_t id;
    size_t parent, first_child, next_sibling; /* indexes, where 0 stands above the roots */
    const profile_procedure *procedure;
    const profile_procedure *timed; /* the innermost on it whose every call is timed, or NULL */
    sampled_time time;
} timed_stack;

typedef struct {
    sampled_time inclusive;
    size_t depth;         /* its frames on the stack that is being visited */
    double stray_seconds; /* sampled in untimed code, with this as the innermost timed frame */
    double tail_seconds;  /* the most that its tail calls can hide from its sampled time */
} procedure_check;

typedef struct {
    const run_profile *profile;
    const run_health *health;
    ARRAY_OF(timed_stack) stacks;
    procedure_check *checks; /* by procedure */
    double rootless_seconds; /* on stacks without a timed frame */
    bool saw_all_entries, watched_all;
    double unseen_seconds;
} agreement;

static bool is_timed(const profile_procedure *p)
{
    return p && *p->stable_id && p->has_calls && !p->is_counted && !p->is_zone;
}

static procedure_check *check_of(const agreement *all, const profile_procedure *p)
{
    return &all->checks[profile_index(all->profile, p)];
}

DEFINE_ORDER(compare_ids, timed_stack, COMPARE(a->id, b->id));

static void load_stacks(const run_input *input, agreement *all)
{
    ARRAY_RESIZE(&all->stacks, 1);
    for (run_query query = query_start(input, sampled_stack_times_sql); query_next(&query);) {
        timed_stack stack = {.id = query_integer(&query)}, key = {.id = query_integer(&query)};
        timed_stack *parent = ARRAY_FIND(&all->stacks, &key, compare_ids);

        parent = parent ? parent : all->stacks.items;
        stack.parent = (size_t)(parent - all->stacks.items);
        stack.next_sibling = parent->first_child;
        parent->first_child = all->stacks.count;
        stack.procedure = profile_read_code(all->profile, &query);
        stack.timed = is_timed(stack.procedure) ? stack.procedure : parent->timed;
        stack.time.placed = query_number(&query);
        stack.time.loose = query_number(&query);
        stack.time.variance = query_number(&query);
        if (!stack.timed)
            all->rootless_seconds += stack.time.placed + stack.time.loose;
        else if (stack.timed != stack.procedure)
            check_of(all, stack.timed)->stray_seconds += stack.time.placed + stack.time.loose;
        *ARRAY_PUSH(&all->stacks) = stack;
    }
}

static void add_time(sampled_time *sum, sampled_time more)
{
    sum->placed += more.placed;
    sum->loose += more.loose;
    sum->variance += more.variance;
}

/* Visits the stacks depth first, so that only a procedure's outermost frame counts. */
static void sum_inclusive(agreement *all)
{
    timed_stack *stacks = all->stacks.items;

    for (size_t at = stacks[0].first_child; at;) {
        if (stacks[at].procedure)
            check_of(all, stacks[at].procedure)->depth++;

        size_t next = stacks[at].first_child;
        for (; at && !next; at = stacks[at].parent) {
            const profile_procedure *p = stacks[at].procedure;

            if (p && --check_of(all, p)->depth == 0)
                add_time(&check_of(all, p)->inclusive, stacks[at].time);
            add_time(&stacks[stacks[at].parent].time, stacks[at].time);
            next = stacks[at].next_sibling;
        }
        at = next;
    }
}

static void load_tail_seconds(const run_input *input, agreement *all)
{
    call_tree tree = {0};

    call_tree_load(input, all->profile, (call_tree_shape){0}, &tree);

    double *strays = memory_alloc(tree.nodes.count, sizeof *strays); /* at a node or above it */

    strays[0] = all->rootless_seconds;
    for (size_t i = 1; i < tree.nodes.count; i++) {
        const call_node *node = &tree.nodes.items[i];
        procedure_check *check = check_of(all, node->procedure);

        check->tail_seconds += strays[node->parent];
        strays[i] = strays[node->parent] + check->stray_seconds;
    }
    free(strays);
    ARRAY_FREE(&tree.nodes);
}

/* By how much the two ranges miss each other: 0 if they meet, and negative if samples have less. */
static double gap_of(const agreement *all, const profile_procedure *p)
{
    if (!is_timed(p) || !p->calls || p->open_frames || p->untimed_calls)
        return 0;

    const run_profile *profile = all->profile;
    const procedure_check *check = check_of(all, p);
    sampled_time sampled = check->inclusive;
    double variance = fmax(sampled.variance, p->inclusive_seconds * profile->sample_seconds);
    double room = deviations * sqrt(variance) + all->unseen_seconds + all->health->stall_seconds +
                  fmax(p->overhead_seconds, 0) + (double)p->calls * unhooked_call_seconds +
                  least_part * p->inclusive_seconds +
                  fmax(least_seconds, least_share * profile->running_seconds);
    double over = sampled.placed - p->inclusive_seconds - room;
    double under = p->self_seconds - check->tail_seconds - all->stacks.items[0].time.loose -
                   sampled.placed - room;

    return all->saw_all_entries && over > 0 ? over : all->watched_all && under > 0 ? -under : 0;
}

static void add_note(const agreement *all, run_health *health)
{
    const profile_procedure *worst = NULL;
    double widest = 0;
    int64_t count = 0;

    FOR_EACH (const profile_procedure, p, &all->profile->procedures) {
        double gap = fabs(gap_of(all, p));

        count += gap > 0;
        if (gap > widest) {
            widest = gap;
            worst = p;
        }
    }
    if (!worst)
        return;

    sampled_time sampled = check_of(all, worst)->inclusive;
    health_add_note(health, "times_disagree", true,
                    "samples and hooks disagree on %s by more than their margins, so one of them "
                    "is wrong there: %s%s has %s sampled and %s traced, with its callees",
                    format_counted(count, "procedure").text,
                    name_for_message(worst->name, NAME_CHARACTERS), worst->remark,
                    format_seconds(sampled.placed + sampled.loose).text,
                    format_seconds(worst->inclusive_seconds).text);
}

static void load_coverage(const run_input *input, agreement *all)
{
    for (run_query query = query_start(input, sampled_coverage_sql); query_next(&query);) {
        all->saw_all_entries = query_integer(&query) && !all->health->unmatched_calls;
        all->watched_all = query_integer(&query);
        all->unseen_seconds = query_number(&query);
    }
}

void health_check_agreement(const run_input *input, const run_profile *profile, run_health *health)
{
    /* Other notes explain these cases, or the two do not cover the same time. */
    if (!profile->is_per_call || input->thread || input->windowed || health->count_traces ||
        !health->traces || health->format2_traces || health->misses_calls ||
        health->misses_samples || health->has_switched_stacks)
        return;

    agreement all = {profile, health,
                     .checks = memory_alloc(profile->procedures.count + 1, sizeof *all.checks)};
    bool has_shortfall = false;

    load_coverage(input, &all);
    load_stacks(input, &all);
    sum_inclusive(&all);
    FOR_EACH (const profile_procedure, p, &profile->procedures)
        has_shortfall |= gap_of(&all, p) < 0;
    if (has_shortfall)
        load_tail_seconds(input, &all);
    add_note(&all, health);
    ARRAY_FREE(&all.stacks);
    free(all.checks);
}
