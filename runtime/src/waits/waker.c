#include "waits/waker.h"

#include "base/clock.h"
#include "waits/signals.h"

/* From the start of a wait until the system has queued the thread, unless that is preempted. */
enum { QUEUEING_NS = 2000 };

bool nxp_span_lasts(nxp_span span, uint64_t ns)
{
    return span.end > span.start && span.end - span.start >= nxp_clock_ticks_of_ns(ns);
}

static nxp_waker found(const nxp_signal *signal)
{
    return (nxp_waker){.verdict = NXP_VERDICT_FOUND,
                       .kind = signal->kind,
                       .cause = signal->thread_id ? NXP_CAUSE_THREAD : NXP_CAUSE_IO,
                       .thread_id = signal->thread_id,
                       .stack = signal->stack,
                       .time = signal->time};
}

nxp_waker nxp_waker_of_lock(uint64_t object, nxp_span span, bool excludes)
{
    nxp_signal signals[NXP_LOG_LENGTH];
    nxp_waker waker = {0};

    for (size_t i = 0, count = nxp_signals_read(object, signals); i < count; i++) {
        const nxp_signal *signal = &signals[i];

        if (signal->time > span.end || (!excludes && signal->kind == NXP_WAIT_SRW_SHARED))
            continue;
        waker = found(signal);
        if (signal->done < span.start || signal->thread_id == GetCurrentThreadId())
            waker.verdict = NXP_VERDICT_READY;
        if (excludes)
            nxp_signal_take(signal, NXP_MOST_TOKENS, 0);
    }
    return waker;
}

/* An object's signals, of which the first `old_count` were over before the wait began. */
typedef struct candidates {
    nxp_signal signals[NXP_LOG_LENGTH];
    size_t old_count;
    size_t count;
} candidates;

static void gather(candidates *all, uint64_t object, nxp_span span)
{
    size_t count = nxp_signals_read(object, all->signals);

    all->old_count = all->count = 0;
    for (size_t i = 0; i < count; i++) {
        nxp_signal signal = all->signals[i];
        bool is_old = signal.done < span.start;
        size_t place = all->count;

        if (signal.time > span.end || (is_old && signal.state.flags & NXP_SIGNAL_FLEETING))
            continue;
        for (; is_old && place > all->old_count; place--)
            all->signals[place] = all->signals[place - 1];
        all->signals[place] = signal;
        all->old_count += is_old;
        all->count++;
    }
}

static bool use(const nxp_signal *signal)
{
    return signal->state.flags & NXP_SIGNAL_ALL || nxp_signal_take(signal, 1, 0);
}

/* Whether `later` may have ended the wait in place of `first`. */
static bool competes(const nxp_signal *first, const nxp_signal *later, nxp_span span,
                     bool has_rivals)
{
    bool may_have_missed = first->state.flags & NXP_SIGNAL_FLEETING &&
                           !nxp_span_lasts((nxp_span){span.start, first->time}, QUEUEING_NS);

    return may_have_missed || later->time < first->done ||
           (has_rivals && !(first->state.flags & NXP_SIGNAL_ALL));
}

static nxp_waker judge(const candidates *all, nxp_span span, bool has_rivals)
{
    const nxp_signal *first = &all->signals[all->old_count];
    nxp_waker waker = found(first);
    bool is_clear = !(first->state.flags & NXP_SIGNAL_DOUBTFUL);

    for (const nxp_signal *other = all->signals; other < all->signals + all->count; other++) {
        bool is_possible = other < first
                               ? !nxp_span_lasts(span, NXP_LONG_NS)
                               : other > first && competes(first, other, span, has_rivals);

        if (!is_possible)
            continue;
        if (other->thread_id != first->thread_id) {
            is_clear = false;
            if (has_rivals && !(other->state.flags & NXP_SIGNAL_ALL))
                nxp_signal_take(other, 0, NXP_SIGNAL_DOUBTFUL);
        } else if (other > first && other->stack != first->stack) {
            waker.stack = 0;
        }
    }
    if (!is_clear || nxp_signals_of(first->object)->lost_until > span.start)
        waker.verdict = NXP_VERDICT_UNCLEAR;
    return waker;
}

/* An event keeps no count, and a semaphore that kept a thread waiting had none. */
static void drop_spent(const candidates *all, nxp_span span)
{
    for (const nxp_signal *old = all->signals; old < all->signals + all->old_count; old++) {
        if (nxp_span_lasts(span, NXP_LONG_NS) ||
            (old->kind == NXP_WAIT_EVENT && !(old->state.flags & NXP_SIGNAL_ALL)))
            nxp_signal_take(old, NXP_MOST_TOKENS, 0);
    }
}

nxp_waker nxp_waker_of_signal(uint64_t object, nxp_span span, bool has_rivals)
{
    candidates all;
    nxp_waker waker;

    /* A signal cannot be used only if another waiter has just had it. */
    for (;; has_rivals = true) {
        gather(&all, object, span);
        if (all.count == 0)
            return (nxp_waker){.verdict = nxp_signals_of(object)->lost_until > span.start
                                              ? NXP_VERDICT_UNCLEAR
                                              : NXP_VERDICT_UNSEEN};
        bool is_fresh = all.count > all.old_count;
        waker = is_fresh ? judge(&all, span, has_rivals) : found(all.signals);
        waker.verdict = is_fresh ? waker.verdict : NXP_VERDICT_READY;
        if (use(&all.signals[is_fresh ? all.old_count : 0]))
            break;
    }
    if (!has_rivals)
        drop_spent(&all, span);
    return waker;
}
