/* A busy thread is sampled in every round, and each sample stands for the time since the one
 * before. The rounds' spacing depends on typical costs and on chance, and not on what a sample
 * found, so no code is favoured. A thread that has only waited for a second is idle. All idle
 * threads share a small part of the sampler's time, most of it for a look at whether they have run.
 */
#include "round.h"

#include "nxp_control.h"
#include "state.h"

enum {
    HELD_ONE_PART_IN = 9, /* of a busy thread's time, at most */
    CROWDED_ONE_PART_IN = 3,
    CROWDED_MS = 3,
    LONGEST_ROUND_MS = 50,
    MANY_HOLDS = 8,
    IDLE_ONE_PART_IN = 20, /* of the sampler's time for looks, and as much again for holds */
    BUSY_MS = 1000,
    EAGER_LOOKS = 3,
    EAGER_THREADS = 6,
    SETTLING_CYCLES = 50000,
    STARVED_FACTOR = 4,
    LATE_MS = 250,
    NAME_MS = 1000,
};

/* Evenly spread from half of `mean` to one and a half. */
static uint64_t jitter(sampler *state, uint64_t mean)
{
    state->random = nxp_hash_word(state->random, 1);
    return mean / 2 + state->random % (mean + 1);
}

static void add_missed(sampler *state, sampled_thread *thread, nxp_missed_reason reason,
                       uint64_t time, uint64_t ticks)
{
    if (ticks)
        log_add(&state->log, (log_entry){time, ticks, thread, .kind = NXP_SAMPLE_MISSED,
                                         .reason = (uint8_t)reason});
}

/* Adds the thread's last sample, for the time from `covered` to `time`. */
static void add_sample(sampler *state, sampled_thread *thread, uint64_t time, uint64_t hold,
                       uint8_t flags)
{
    if (time <= thread->covered)
        return;
    log_add(&state->log, (log_entry){time, time - thread->covered, thread, thread->stack,
                                     (uint32_t)smaller(hold, UINT32_MAX), NXP_SAMPLE_SAMPLES,
                                     thread->state, thread->flags | flags, 0});
    thread->covered = time;
}

static bool is_waiting(const sampled_thread *thread)
{
    return thread->stack && thread->state == NXP_STATE_WAITING;
}

static void repeat_wait(sampler *state, sampled_thread *thread, uint64_t until)
{
    if (is_waiting(thread))
        add_sample(state, thread, until, 0, 0);
}

static bool is_runtimes_own(const sampler *state, const sampled_thread *thread)
{
    for (size_t i = 0; i < NXP_BEACON_THREADS; i++)
        if (state->holds.beacon->own_threads[i] == thread->id)
            return true;
    return false;
}

static void settle(sampler *state, sampled_thread *thread, uint64_t now)
{
    repeat_wait(state, thread, now);
    if (thread->stack || now <= thread->covered ||
        (thread->may_hold && now - thread->covered < clock_ms(LATE_MS)))
        return;
    add_missed(state, thread, thread->may_hold ? NXP_MISSED_LATE : NXP_MISSED_DENIED, now,
               now - thread->covered);
    thread->covered = now;
}

static bool is_busy(const sampled_thread *thread, uint64_t now)
{
    return thread->may_hold && (thread->eager_looks || now < thread->busy_until);
}

/* The interval that a busy thread would get if it were the only one. */
static uint64_t own_interval(const sampler *state)
{
    /* A hold is slow where it has to queue for a processor, and then its thread would have too. */
    uint64_t when_crowded = CROWDED_ONE_PART_IN * state->hold_ticks + clock_ms(CROWDED_MS);

    return larger(state->period, smaller(HELD_ONE_PART_IN * state->hold_ticks, when_crowded));
}

/* Cuts from the coming sample's weight what it cannot stand for. */
static void bound_weight(sampler *state, sampled_thread *thread, const frame *top, uint64_t growth,
                         uint64_t now)
{
    uint64_t could_run = growth + clock_ms(PROCESSOR_STEP_MS);
    uint64_t elapsed = now - smaller(now, thread->covered);

    if (is_waiting(thread) && !state_is_wait(top) && elapsed > could_run &&
        !is_busy(thread, thread->covered))
        repeat_wait(state, thread, now - could_run);
    if (is_busy(thread, thread->covered) && !state->is_starved &&
        elapsed > STARVED_FACTOR * state->interval + clock_ms(LATE_MS) &&
        !(is_waiting(thread) && top == thread->stack)) {
        thread->covered = now - state->interval;
        add_missed(state, thread, NXP_MISSED_LATE, thread->covered, elapsed - state->interval);
    }
}

static bool take_sample(sampler *state, sampled_thread *thread, uint64_t growth)
{
    holder *holds = &state->holds;
    const CONTEXT *context = &holds->copy.context;

    if (!hold_thread(holds, thread))
        return false;

    uint64_t now = holds->start;
    typical_add(&state->hold_ticks, holds->end - now);
    state->round_holds++;
    if (!thread->stack && thread->program_suspensions && thread->eager_looks)
        return true; /* not yet started, and perhaps not yet known as the runtime's */
    unwind_stack(&state->modules, &holds->copy, now, &state->unwound);

    frame *top = frames_intern(&state->frames, &state->modules, &state->unwound, now);
    bool is_same_place = thread->address == context->Rip && thread->stack_pointer == context->Rsp;
    repeat_wait(state, thread, thread->unchanged);
    bound_weight(state, thread, top, growth, now);

    uint64_t weight = now - smaller(now, thread->covered);
    thread->stack = top;
    thread->address = context->Rip;
    thread->stack_pointer = context->Rsp;
    thread->flags = state->unwound.is_partial ? NXP_SAMPLE_PARTIAL : 0;
    thread->state = (uint8_t)state_decide(thread, top, is_same_place, weight, now);
    add_sample(state, thread, now, holds->end - now, 0);
    if (state->unwound.is_partial)
        thread->stack_base = 0;
    if (state_is_wait(top))
        holder_learn_wait(holds, context->Rip);
    if (thread->state == NXP_STATE_WAITING) {
        state_note_hold(thread, holds->end - now);
        return true;
    }

    if (state->is_starved)
        add_missed(state, thread, NXP_MISSED_STARVED, now, weight);
    state->running_samples += thread->state == NXP_STATE_RUNNING;
    thread->covered = holds->end;
    thread->busy_until = now + clock_ms(BUSY_MS);
    return true;
}

/* Whether its cycles prove that a waiting thread has not run. */
static bool has_slept(sampled_thread *thread)
{
    uint64_t before = thread->cycles, allowed = thread->is_settling ? SETTLING_CYCLES : 0;

    thread->is_settling = false;
    return QueryThreadCycleTime(thread->handle, &thread->cycles) &&
           thread->cycles - before <= allowed && is_waiting(thread);
}

/* Returns false if the thread has ended. */
static bool look(sampler *state, sampled_thread *thread, uint64_t now)
{
    uint64_t idle_share = IDLE_ONE_PART_IN * state->idle_count, processor = 0, growth = 0;
    bool was_busy = is_busy(thread, now);
    bool has_not_run = state->counts_cycles && has_slept(thread);

    if (!has_not_run && thread_processor_ticks(thread, &processor))
        growth = state_note_processor(thread, processor, now);
    typical_add(&state->look_ticks, clock_now() - now);
    thread->look_due = now + jitter(state, idle_share * state->look_ticks);
    if (has_not_run)
        thread->unchanged = now;

    bool may_have_run = state->counts_cycles ? !has_not_run && thread->stack : growth != 0;
    bool is_due = may_have_run || now >= thread->hold_due || (was_busy && !has_not_run);
    bool is_alive = true;
    if (is_due) {
        uint64_t least = clock_ms(state->counts_cycles ? BUSY_MS : PROCESSOR_STEP_MS);

        thread->hold_due = now + jitter(state, larger(least, idle_share * state->hold_ticks));
        is_alive =
            (thread->may_hold && take_sample(state, thread, growth)) || !has_ended(thread->handle);
        thread->is_settling =
            state->counts_cycles && QueryThreadCycleTime(thread->handle, &thread->cycles);
    }
    thread->eager_looks -= thread->eager_looks > 0;
    if (is_alive && is_due && now >= thread->name_due) {
        thread_read_name(thread);
        thread->name_due = now + smaller(now - thread->first_seen, clock_ms(NAME_MS));
    }
    return is_alive;
}

static void adopt_threads(sampler *state, uint64_t now)
{
    for (sampled_thread *thread; (thread = threads_adopt(&state->threads));) {
        thread->first_seen = thread->processor_changed = now;
        thread->covered = state->last_round;
        thread_processor_ticks(thread, &thread->processor_ticks);
        if (state->busy_count < EAGER_THREADS) {
            thread->eager_looks = EAGER_LOOKS;
            state->busy_count++;
        } else {
            state->idle_count++;
            thread->hold_due =
                now + jitter(state, IDLE_ONE_PART_IN / 4 * state->idle_count * state->hold_ticks);
        }
    }
}

static bool may_hold_now(const sampler *state)
{
    return guard_is_ready() && state->holds.beacon->status != NXP_STATUS_PAUSED;
}

/* Returns the link to the first thread for which no time was left, or NULL. */
static sampled_thread **visit_threads(sampler *state, uint64_t now)
{
    uint64_t deadline = now + clock_ms(LONGEST_ROUND_MS);
    sampled_thread **unvisited = NULL;
    size_t busy = 0, idle = 0;

    for (sampled_thread **link = &state->threads.living; *link;) {
        sampled_thread *thread = *link;
        bool is_kept = !is_runtimes_own(state, thread);

        if (!unvisited && now > deadline)
            unvisited = link;
        if (is_kept && !unvisited && (is_busy(thread, now) || now >= thread->look_due) &&
            may_hold_now(state)) {
            is_kept = look(state, thread, now);
            if (!is_kept)
                settle(state, thread, thread->may_hold ? thread->unchanged : now);
            now = clock_now();
        }
        if (!is_kept) {
            threads_retire(&state->threads, link);
            continue;
        }
        *(is_busy(thread, now) ? &busy : &idle) += 1;
        link = &thread->next;
    }
    state->busy_count = busy;
    state->idle_count = idle;
    return unvisited;
}

uint64_t round_run(sampler *state)
{
    uint64_t start = clock_now();

    state->round_holds = 0;
    adopt_threads(state, start);
    state->last_round = start;

    sampled_thread **unvisited = visit_threads(state, clock_now());
    if (unvisited)
        threads_rotate(&state->threads, unvisited);

    /* With many busy threads, the sampler still rests for half of the time. Where cycles tell which
     * of them have run, only the round itself shows how many need a hold. */
    uint64_t now = clock_now(), work = smaller(state->busy_count * state->hold_ticks, now - start);
    uint64_t own = own_interval(state);
    state->interval = larger(own, 2 * work);
    state->is_starved = larger(state->busy_count, state->round_holds) >= MANY_HOLDS &&
                        (unvisited || larger(state->interval, now - start) > STARVED_FACTOR * own);
    return larger(start + jitter(state, state->interval), now + work / 2);
}

void round_begin(sampler *state, uint64_t now)
{
    state->last_round = now;
    state->hold_ticks = larger(state->hold_ticks, clock_ms(1) / 10); /* until some are measured */
    for (sampled_thread *thread = state->threads.living; thread; thread = thread->next) {
        thread->covered = thread->processor_changed = now;
        thread->stack = NULL;
        thread->hold_due = smaller(thread->hold_due, now + jitter(state, clock_ms(LATE_MS)));
        if (thread->busy_until)
            thread->busy_until = now + clock_ms(BUSY_MS);
    }
}

void round_settle(sampler *state, uint64_t now)
{
    for (sampled_thread *thread = state->threads.living; thread; thread = thread->next)
        if (!is_runtimes_own(state, thread))
            settle(state, thread, now);
}
