/* Divides a thread's time into stretches of one state and one procedure.
 *
 * Recorded waits have exact ends, so they come first. Samples divide the time between them. */
#include "analysis/waits/schedule.h"

/* A sampler that holds threads knows how long each state lasted between two of its rounds, and not
 * in what order. So a wait can seem to reach this far beyond its recorded ends. */
enum { BLUR_NS = 10000000, NEIGHBOURS = 4 };

typedef struct {
    const run_schedule *schedule;
    const schedule_thread *thread;
    stretch_visitor *visit;
    void *context;
    size_t next_wait, next_sample;
} divider;

size_t schedule_wait_after(const schedule_thread *thread, int64_t time_ns)
{
    return ARRAY_COUNT_LEADING(wait, &thread->waits, wait->end_ns <= time_ns);
}

static void give(const divider *at, thread_stretch stretch, const thread_wait *wait)
{
    if (stretch.start_ns < stretch.end_ns)
        at->visit(at->context, &stretch, wait);
}

/* Whether a piece of a waiting sample is only the blur of a recorded wait beside it. */
static bool is_blur(const divider *at, const thread_stretch *piece)
{
    const schedule_thread *thread = at->thread;

    if (piece->state != STATE_BLOCKED && piece->state != STATE_ASLEEP)
        return false;
    for (size_t i = at->next_wait - (at->next_wait > 0);
         i <= at->next_wait && i < thread->waits.count; i++) {
        const thread_wait *wait = &thread->waits.items[i];

        if (at->schedule->sites.items[wait->site].procedure == piece->procedure &&
            piece->start_ns > wait->start_ns - BLUR_NS && piece->end_ns < wait->end_ns + BLUR_NS)
            return true;
    }
    return false;
}

/* The thread did not wait, so the nearest sample of it that does not wait stands for the piece. */
static void take_from_neighbour(const divider *at, thread_stretch *piece)
{
    piece->state = STATE_UNSAMPLED;
    piece->procedure = NULL;
    for (size_t step = 2; step < 2 * NEIGHBOURS + 2; step++) {
        size_t index = step % 2 ? at->next_sample + step / 2 : at->next_sample - step / 2;
        const thread_stretch *near =
            index < at->thread->samples.count ? &at->thread->samples.items[index] : NULL;

        if (near && near->state <= STATE_QUEUED && near->end_ns > piece->start_ns - BLUR_NS &&
            near->start_ns < piece->end_ns + BLUR_NS) {
            piece->state = near->state;
            piece->procedure = near->procedure;
            return;
        }
    }
}

static void divide_by_samples(divider *at, int64_t from_ns, int64_t to_ns)
{
    const schedule_thread *thread = at->thread;

    for (; from_ns < to_ns && at->next_sample < thread->samples.count; at->next_sample++) {
        thread_stretch piece = thread->samples.items[at->next_sample];

        if (piece.end_ns <= from_ns)
            continue;
        if (piece.start_ns >= to_ns)
            break;
        give(at, (thread_stretch){from_ns, piece.start_ns, NULL, STATE_UNSAMPLED}, NULL);
        piece.start_ns = ns_max(piece.start_ns, from_ns);
        from_ns = piece.end_ns = ns_min(piece.end_ns, to_ns);
        if (is_blur(at, &piece))
            take_from_neighbour(at, &piece);
        give(at, piece, NULL);
        if (from_ns == to_ns)
            break;
    }
    give(at, (thread_stretch){from_ns, to_ns, NULL, STATE_UNSAMPLED}, NULL);
}

void schedule_divide(const run_schedule *schedule, const schedule_thread *thread, int64_t from_ns,
                     int64_t to_ns, stretch_visitor *visit, void *context)
{
    divider at = {schedule, thread, visit, context, schedule_wait_after(thread, from_ns), 0};

    at.next_sample = ARRAY_COUNT_LEADING(sample, &thread->samples, sample->end_ns <= from_ns);
    for (; at.next_wait < thread->waits.count; at.next_wait++) {
        const thread_wait *wait = &thread->waits.items[at.next_wait];
        const profile_procedure *procedure = schedule->sites.items[wait->site].procedure;

        if (wait->start_ns >= to_ns)
            break;
        int64_t start_ns = ns_max(wait->start_ns, from_ns), end_ns = ns_min(wait->end_ns, to_ns);
        int64_t wake_ns = ns_min(ns_max(wait->wake_ns, start_ns), end_ns);

        divide_by_samples(&at, from_ns, start_ns);
        give(&at, (thread_stretch){start_ns, wake_ns, procedure, wait_state(wait)}, wait);
        give(&at, (thread_stretch){wake_ns, end_ns, procedure, STATE_QUEUED}, wait);
        from_ns = end_ns;
    }
    divide_by_samples(&at, from_ns, to_ns);
}
