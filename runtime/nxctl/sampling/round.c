/* The rounds' spacing depends on typical costs and on chance, and never on what a hold found, so no
 * code is favoured. Threads that run are held first, at the moment that chance chose. Those that
 * are blocked stay where they are, and get the time that is left. */
#include "sampling/round.h"

#include "nxp_control.h"
#include "sampling/account.h"
#include "sampling/census.h"
#include "sampling/kernel.h"
#include "sampling/look.h"
#include "sampling/watch.h"

enum {
    HELD_ONE_PART_IN = 9, /* of a busy thread's time, at most */
    BESIDE_KERNEL_ONE_PART_IN = 25,
    BESIDE_KERNEL_US = 2500, /* between rounds, at least */
    CROWDED_US = 3000, /* between rounds, at most, for a hold that is slow because it queues */
    UNDELAYED_HOLD_US = 300,
    CALM_AFTER_MS = 30, /* with no thread that blocks, starts or needs a hold, */
    CALM_MS = 8,        /* the kernel needs no help, and rounds are this far apart */
    LONGEST_LOOKS_MS = 20,
    CHORE_ONE_PART_IN = 50, /* of the sampler's time, for each of the next two */
    LONGEST_DELAY = 4,      /* times the usual */
    CENSUS_MS = 50,
    RESCAN_MS = 1000,
    NAME_MS = 1000,
};

typedef struct {
    sampled_thread *thread;
    bool needs_stack, was_blocked;
} candidate;

typedef struct {
    ARRAY_OF(candidate) ready;
    ARRAY_OF(sampled_thread *) blocked;
} round_plan;

static bool may_hold(const sampler *state, const sampled_thread *thread)
{
    return thread->may_hold && guard_is_ready() && state->holds.beacon->status != NXP_STATUS_PAUSED;
}

/* Holds them all at once. Only those that need a stack are waited for. */
static void hold_together(sampler *state, const candidate *list, size_t count)
{
    holder *holds = &state->holds;
    const candidate *held[MOST_AT_ONCE];
    size_t begun = 0;
    uint64_t start = clock_now();

    for (size_t i = 0; i < count; i++)
        if (hold_begin(holds, &holds->holds[begun], list[i].thread))
            held[begun++] = &list[i];
    for (size_t i = 0; i < begun; i++)
        if (held[i]->needs_stack)
            hold_read(holds, &holds->holds[i], &state->clocks);
    for (size_t i = 0; i < begun; i++)
        hold_end(holds, &holds->holds[i]);
    if (begun)
        typical_add(&state->hold_ticks, (clock_now() - start) / begun);
    for (size_t i = 0; i < begun; i++) {
        const thread_hold *hold = &holds->holds[i];

        if (hold->has_copy)
            look_into(state, hold, held[i]->was_blocked);
        else
            hold->thread->hold_ticks += hold->end - hold->begun;
    }
}

/* A thread needs a processor to answer. Where there are too few, holding all at once frees them. */
static void hold_ready(sampler *state, const round_plan *plan)
{
    size_t needed = 0, count = plan->ready.count;

    for (size_t i = 0; i < count; i++)
        needed += plan->ready.items[i].needs_stack;

    state->is_crowded = count > GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);

    size_t step = needed > 1 && state->is_crowded ? MOST_AT_ONCE : 1;
    for (size_t i = 0; i < count; i += step)
        if (step > 1 || plan->ready.items[i].needs_stack)
            hold_together(state, &plan->ready.items[i], smaller(step, count - i));
}

static void hold_blocked(sampler *state, const round_plan *plan, uint64_t deadline)
{
    for (size_t i = 0, first = sampler_jitter(state, 2 * plan->blocked.count);
         i < plan->blocked.count && (!i || clock_now() < deadline); i++) {
        sampled_thread *thread = plan->blocked.items[(first + i) % plan->blocked.count];

        if (may_hold(state, thread) && look_at(state, thread) == LOOK_BLOCKED)
            hold_together(state, &(candidate){thread, true, true}, 1);
    }
}

/* Threads for which no time is left come first in the next round. */
static void look_at_all(sampler *state, round_plan *plan, uint64_t now)
{
    uint64_t deadline = now + clock_ms(LONGEST_LOOKS_MS);
    sampled_thread **link = &state->threads.living;
    size_t idle = 0;

    for (; *link && now < deadline; link = &(*link)->next) {
        sampled_thread *thread = *link;

        idle += thread->look_due != 0;
        if (now < thread->look_due)
            continue;

        look_result result = look_at(state, thread);
        bool is_wanted = !state->is_by_kernel || kernel_wants_hold(state, thread, now);
        now = clock_now();
        if (result == LOOK_DONE || !may_hold(state, thread))
            continue;
        /* A call that blocks only briefly must be as likely to be found as any other code. */
        if (result == LOOK_BLOCKED && !(is_wanted && thread->last.kind & SEEN_RUNNING))
            *ARRAY_PUSH(&plan->blocked) = thread;
        else if (is_wanted)
            *ARRAY_PUSH(&plan->ready) =
                (candidate){thread, result != LOOK_QUEUED, thread->clock.is_blocked};
        else
            thread->looked = now;
    }
    state->idle_count = *link ? larger(idle, state->idle_count) : idle;
    if (*link)
        threads_rotate(&state->threads, link);
}

static uint64_t after_chore(uint64_t start, uint64_t least_ms)
{
    uint64_t now = clock_now();

    /* A chore is also slow when the sampler had to queue. */
    return now + smaller(larger(clock_ms(least_ms), CHORE_ONE_PART_IN * (now - start)),
                         LONGEST_DELAY * clock_ms(least_ms));
}

/* A thread mostly names itself as it starts, and the name goes when it ends. */
static void read_names(sampler *state, uint64_t now)
{
    for (sampled_thread *thread = state->threads.living;
         thread && clock_now() < now + state->period; thread = thread->next) {
        if (now < thread->name_due || !thread->has_clock || thread->is_own || thread->ended)
            continue;
        thread_read_name(thread);
        thread->name_due = now + smaller(now - smaller(now, thread->first_seen), clock_ms(NAME_MS));
    }
}

static void do_chores(sampler *state, uint64_t now)
{
    read_names(state, now);
    watch_open_threads(state);
    if (now >= larger(state->rescan_due, state->resumed + clock_ms(RESCAN_MS))) {
        threads_rescan(&state->threads);
        state->rescan_due = after_chore(now, RESCAN_MS);
    }
    if (now >= state->census_due) {
        uint64_t start = clock_now();

        census_take(state);
        state->census_due = after_chore(start, CENSUS_MS);
    }
}

/* The interval that a busy thread would get if it were the only one. */
static uint64_t own_interval(const sampler *state)
{
    if (state->is_by_kernel && state->last_round > state->stirred + clock_ms(CALM_AFTER_MS))
        return larger(state->period, clock_ms(CALM_MS));
    if (state->is_by_kernel)
        return larger(
            larger(state->period, clock_us(BESIDE_KERNEL_US)),
            smaller(BESIDE_KERNEL_ONE_PART_IN * state->hold_ticks, 2 * clock_us(BESIDE_KERNEL_US)));
    /* A hold is slow where it has to queue for a processor, and then its thread would have too. */
    return larger(state->period,
                  smaller(HELD_ONE_PART_IN * state->hold_ticks, clock_us(CROWDED_US)));
}

/* Linux often wakes a sleeper on the processor that it had, even if that is busy, and under Wine
 * the sampler has no priority. So it sleeps on processors that the program has not just used. */
static void keep_apart(sampler *state)
{
    DWORD_PTR allowed = state->allowed, taken = 0;

    if (state->clocks.kind != CLOCKS_LINUX || state->is_paused)
        return;
    for (sampled_thread *thread = state->threads.living; thread; thread = thread->next)
        if (thread->has_clock && !thread->is_own && !thread->ended &&
            thread->last.until - smaller(thread->last.until, thread->last.time) <
                clock_ms(LATE_MS)) {
            if (thread->is_settling) /* the hold may have moved it */
                clocks_read(&state->clocks, thread);
            taken |= (DWORD_PTR)1 << thread->clock.processor % (8 * sizeof taken);
        }

    DWORD_PTR wanted = allowed & ~taken ? allowed & ~taken : allowed;
    if (wanted != state->affinity)
        SetThreadAffinityMask(GetCurrentThread(), state->affinity = wanted);
}

uint64_t round_run(sampler *state)
{
    uint64_t start = clock_now();
    round_plan plan = {0};

    if (!state->has_source) {
        watch_open_threads(state);
        if (!watch_choose_source(state, start))
            return start + clock_ms(1);
    }
    if (!state->is_paused) {
        state->round_gap = start - state->last_round;
        state->last_round = start;
        look_at_all(state, &plan, start);
        hold_ready(state, &plan);
    }

    uint64_t held = clock_now();
    if (plan.ready.count || plan.blocked.count)
        state->stirred = held;
    hold_blocked(state, &plan, held + own_interval(state) / 2);
    free(plan.ready.items);
    free((void *)plan.blocked.items);
    if (!state->is_paused)
        do_chores(state, clock_now());
    if (state->is_by_kernel)
        kernel_read(state, UINT64_MAX);

    /* With many busy threads, the sampler still rests for as long as it held them, unless it mostly
     * waited for a processor itself. */
    uint64_t work = smaller(
        held - start, plan.ready.count * smaller(state->hold_ticks, clock_us(UNDELAYED_HOLD_US)));
    state->interval = larger(own_interval(state), 2 * work);
    keep_apart(state);
    return larger(start + sampler_jitter(state, state->interval),
                  clock_now() + sampler_jitter(state, work / 2));
}
