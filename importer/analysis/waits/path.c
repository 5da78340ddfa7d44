/* Walks backwards from the end: where a thread was woken, the path goes to its waker, and at a
 * thread's start to its creator.
 *
 * Not all of a waker's past held the waiter up. A thread that polls a flag until it is told to
 * stop, and is then joined, ended the last wait and delayed nothing before it. Such a waker is on
 * the path only for the length of the wait, as a detour, and the path then returns to the waiter.
 */
#include "analysis/waits/path.h"

/* Making a waker faster gains at most the time that was spent waiting for it. The path stays with
 * one that was waited for in at least this share of the time since it was last woken itself. */
static const double least_awaited_share = 0.1;
/* That share is taken over at most so many waits, which keeps the walk linear. */
enum { RECENT_WAITS = 64 };
/* A coarse clock gives several wakes one time, and a damaged trace can make those a circle. */
enum { MOST_TIES = 8 };

/* The path returns to `thread` when it gets back to `time_ns`. */
typedef struct {
    const schedule_thread *thread;
    int64_t time_ns;
} path_return;

/* The thread's latest wait that another thread ended before a time, or NULL. */
static const thread_wait *woken_before(const schedule_thread *thread, int64_t time_ns)
{
    const thread_wait *waits = thread->waits.items;
    size_t count = schedule_wait_after(thread, time_ns);

    count += count < thread->waits.count;
    while (count && (count = waits[count - 1].last_woken) && waits[count - 1].wake_ns >= time_ns)
        count--;
    return count ? &waits[count - 1] : NULL;
}

static bool is_detour(const schedule_thread *thread, const thread_wait *wait)
{
    const thread_wait *before = woken_before(wait->waker, wait->wake_ns);
    int64_t since_ns = before ? before->wake_ns : wait->waker->start_ns, awaited_ns = 0;
    size_t count = (size_t)(wait - thread->waits.items) + 1;

    /* What a holder did before it took a free lock kept nobody waiting. */
    if (wait->is_for_lock && (!before || before->object != wait->object))
        return true;
    for (size_t seen = 0; count && thread->waits.items[count - 1].wake_ns > since_ns; count--) {
        const thread_wait *earlier = &thread->waits.items[count - 1];

        if (earlier->waker == wait->waker)
            awaited_ns += earlier->wake_ns - ns_max(earlier->start_ns, since_ns);
        if (++seen == RECENT_WAITS)
            since_ns = ns_max(since_ns, earlier->start_ns);
    }
    return (double)awaited_ns < least_awaited_share * (double)(wait->wake_ns - since_ns);
}

static void add_leg(critical_path *path, const schedule_thread *thread, int64_t from_ns,
                    int64_t to_ns)
{
    path_leg *last = path->legs.count ? &path->legs.items[path->legs.count - 1] : NULL;

    path->elapsed_ns += to_ns - from_ns;
    if (last && last->thread == thread && last->from_ns == to_ns)
        last->from_ns = from_ns;
    else if (from_ns < to_ns)
        *ARRAY_PUSH(&path->legs) = (path_leg){thread, from_ns, to_ns};
}

void path_walk(critical_path *path, const schedule_thread *thread, int64_t from_ns, int64_t to_ns)
{
    ARRAY_OF(path_return) returns = {0};
    int ties = 0;

    path->last_thread = path->last_thread ? path->last_thread : thread;
    *ARRAY_PUSH(&returns) = (path_return){thread, from_ns};
    while (returns.count) {
        path_return back = returns.items[returns.count - 1];
        int64_t before_ns = to_ns + (ties < MOST_TIES);
        const thread_wait *wait = woken_before(thread, before_ns);
        const schedule_thread *next = wait ? wait->waker : thread->creator;
        int64_t time_ns = wait ? wait->wake_ns : thread->start_ns;

        if (!next || time_ns <= back.time_ns || time_ns >= before_ns) {
            /* Before a thread was first seen, the one that it delayed was simply blocked. */
            time_ns = ns_min(ns_max(next ? back.time_ns : time_ns, back.time_ns), to_ns);
            add_leg(path, thread, time_ns, to_ns);
            add_leg(path, back.thread, back.time_ns, time_ns);
            next = back.thread;
            time_ns = back.time_ns;
            returns.count--;
        } else {
            add_leg(path, thread, time_ns, to_ns);
            if (wait && wait->start_ns > back.time_ns && is_detour(thread, wait))
                *ARRAY_PUSH(&returns) = (path_return){thread, wait->start_ns};
        }
        ties = time_ns < to_ns ? 0 : ties + 1;
        thread = next;
        to_ns = time_ns;
    }
    ARRAY_FREE(&returns);
}

DEFINE_ORDER(earliest_first, path_leg, COMPARE(a->from_ns, b->from_ns),
             COMPARE(b->to_ns, a->to_ns));

void path_walk_run(critical_path *path, const run_schedule *schedule)
{
    ARRAY_OF(path_leg) lives = {0};
    int64_t covered_ns = schedule_from_ns(schedule);

    FOR_EACH_POINTER (const schedule_thread, thread, &schedule->threads) {
        if (schedule->run->input.thread ? thread->is_chosen : thread->is_main)
            *ARRAY_PUSH(&lives) = (path_leg){thread, thread->start_ns,
                                             ns_min(thread->end_ns, schedule_to_ns(schedule))};
    }
    ARRAY_SORT(&lives, earliest_first);
    FOR_EACH (path_leg, life, &lives) {
        life->from_ns = ns_max(life->from_ns, covered_ns);
        covered_ns = ns_max(covered_ns, life->to_ns);
    }
    for (size_t i = lives.count; i-- > 0;) {
        if (lives.items[i].from_ns < lives.items[i].to_ns)
            path_walk(path, lives.items[i].thread, lives.items[i].from_ns, lives.items[i].to_ns);
    }
    ARRAY_FREE(&lives);
}
