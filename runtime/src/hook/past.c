#include "hook/past.h"

#include "base/memory.h"
#include "hook/raw.h"
#include "hook/ring.h"
#include "hook/thread.h"

enum { EVENTS_SIZE = NXP_PAST_EVENTS * sizeof(nxp_raw) };

static uint32_t depth_of(const nxp_past *past, const nxp_raw *raw)
{
    return (uint32_t)past->base - (raw->frame & ~(uint32_t)NXP_RAW_KIND_MASK);
}

static void reverse(nxp_raw *first, nxp_raw *last)
{
    for (; first < last; first++, last--) {
        nxp_raw swapped = *first;

        *first = *last;
        *last = swapped;
    }
}

/* Takes events of the remembered stack, of which the highest is `highest` deep. */
static void absorb_stretch(nxp_past *past, const nxp_raw *first, const nxp_raw *end,
                           uint32_t highest)
{
    uint32_t depth = UINT32_MAX;

    if (past->running_base != past->base || (past->cut_depth && highest > past->cut_depth) ||
        highest == UINT32_MAX)
        return;
    past->cut_depth = 0;
    while (past->count > 0 && depth_of(past, &past->events[past->count - 1]) >= highest)
        past->count--;
    uint32_t count = past->count;
    for (const nxp_raw *raw = end; depth > highest && raw-- > first;) {
        if (depth_of(past, raw) >= depth || !nxp_raw_is_programs(nxp_raw_kind_of(raw)))
            continue;
        if (count == NXP_PAST_EVENTS || !past->events) {
            past->cut_depth = highest;
            return;
        }
        depth = depth_of(past, raw);
        past->events[count++] = *raw;
    }
    reverse(past->events + past->count, past->events + count - 1);
    past->count = count;
}

static void absorb(nxp_past *past, const nxp_raw *first, const nxp_raw *end)
{
    uint32_t highest = UINT32_MAX;

    for (const nxp_raw *raw = first; raw < end; raw++) {
        nxp_raw_kind kind = nxp_raw_kind_of(raw);

        if (NXP_LIKELY(nxp_raw_is_programs(kind))) {
            highest = (uint32_t)nxp_min(highest, depth_of(past, raw));
        } else if (kind == NXP_RAW_SWITCH || kind == NXP_RAW_BREAK) {
            absorb_stretch(past, first, raw, highest);
            first = raw;
            highest = UINT32_MAX;
            if (kind == NXP_RAW_BREAK)
                past->count = past->cut_depth = 0;
            else
                past->running_base = nxp_raw_base(raw);
            past->base = past->base ? past->base : past->running_base;
        }
    }
    absorb_stretch(past, first, end, highest);
}

static nxp_raw *take_events(const nxp_thread *thread, const nxp_past *version)
{
    nxp_raw *events = (nxp_raw *)(thread->ring + nxp_ring_max_size()) +
                      (version - thread->pasts.versions) * NXP_PAST_EVENTS;

    return nxp_region_take(events, EVENTS_SIZE) ? events : NULL;
}

void nxp_past_absorb(nxp_thread *thread, uint64_t position)
{
    const nxp_past *current = nxp_past_current(&thread->pasts);
    nxp_past *next = &thread->pasts.versions[(thread->pasts.count + 1) % 2];
    nxp_raw *events = next->events;

    if (position <= current->position)
        return;
    if (!events)
        events = take_events(thread, next);
    nxp_copy(next, current, sizeof *next);
    next->events = events;
    if (events)
        nxp_copy(events, current->events, current->count * sizeof *events);
    else
        next->count = 0;
    while (next->position < position) {
        const nxp_raw *first = nxp_thread_raw(thread, next->position);
        uint64_t size = nxp_min(position - next->position,
                                thread->ring_size - (next->position & (thread->ring_size - 1)));

        absorb(next, first, first + size / NXP_RAW_SIZE);
        next->position += size;
    }
    thread->pasts.count++;
}

void nxp_past_free(nxp_pasts *pasts)
{
    for (size_t i = 0; i < NXP_LENGTH(pasts->versions); i++) {
        if (!pasts->versions[i].events)
            continue;
        nxp_region_clear(pasts->versions[i].events, EVENTS_SIZE);
        nxp_region_give_back(EVENTS_SIZE);
        pasts->versions[i].events = NULL;
    }
}
