#include "threads/ledger.h"

#include <string.h>

/* A thread can switch 100,000 times a second. So a brief span joins the last of its state, if that
 * began recently enough. No total changes by this, and no moment moves by more than the reach. */
enum { BRIEF_US = 500, REACH_US = 1000, OVERHEAD_REACH_US = 8000 };

void ledger_begin(ledger *book, uint64_t time)
{
    *book = (ledger){time,
                     time,
                     {book->spans.items, 0, book->spans.capacity},
                     {book->sightings.items, 0, book->sightings.capacity},
                     .in_user = book->in_user - book->in_user / 8,
                     .in_kernel = book->in_kernel - book->in_kernel / 8};
}

void ledger_add(ledger *book, unsigned state, uint64_t ticks, frame *stack)
{
    bool is_overhead = state == NXP_STATE_QUEUED || state == NXP_STATE_HELD;
    size_t count = book->latest[state].count;
    span *last = count ? &book->spans.items[count - 1] : NULL;
    bool is_near =
        ticks < clock_us(BRIEF_US) &&
        book->end - book->latest[state].time < clock_us(is_overhead ? OVERHEAD_REACH_US : REACH_US);

    if (last && last->stack == stack && (count == book->spans.count || is_near)) {
        last->ticks += ticks;
    } else if (ticks) {
        *ARRAY_PUSH(&book->spans) = (span){ticks, stack, .state = (uint8_t)state};
        book->latest[state].count = book->spans.count;
        book->latest[state].time = book->end;
    }
    book->end += ticks;
}

void ledger_add_running(ledger *book, uint64_t ticks, uint64_t since_waking)
{
    uint64_t step = clock_us(FRESH_STEP_US), fresh = 0;

    for (uint64_t at = since_waking; fresh < ticks && at < FRESH_STEPS * step;
         at = since_waking + fresh) {
        uint64_t part = smaller(ticks - fresh, step - at % step);

        book->fresh[at / step] += part;
        fresh += part;
    }
    ledger_add(book, STATE_FRESH, fresh, NULL);
    ledger_add(book, NXP_STATE_RUNNING, ticks - fresh, NULL);
}

/* Adds the time to the span after the one at `index`, which is made if it is of another state. */
static void add_after(ledger *book, size_t index, nxp_sample_state state, uint64_t ticks)
{
    for (size_t i = index + 1; i < smaller(index + 3, book->spans.count) &&
                               book->spans.items[i].state != NXP_STATE_WAITING;
         i++) {
        if (book->spans.items[i].state == state && !book->spans.items[i].stack) {
            book->spans.items[i].ticks += ticks;
            return;
        }
    }
    (void)ARRAY_PUSH(&book->spans);

    span *place = book->spans.items + index + 1;
    memmove(place + 1, place, (book->spans.count - index - 2) * sizeof *place);
    *place = (span){ticks, .state = (uint8_t)state};
    for (size_t i = 0; i < STATES; i++)
        book->latest[i].count += book->latest[i].count > index + 1;
}

uint64_t ledger_shorten_waits(ledger *book, uint64_t since, nxp_sample_state state, uint64_t ticks)
{
    uint64_t left = ticks, end = book->end;

    for (size_t i = book->spans.count; i-- > 0 && left && end > since;) {
        span *part = &book->spans.items[i];
        bool is_over = i + 1 < book->spans.count || part->ticks < clock_us(REACH_US);
        bool is_wait = part->state == NXP_STATE_WAITING || part->state == NXP_STATE_HELD;
        uint64_t taken = is_wait && is_over ? smaller(left, smaller(part->ticks, end - since)) : 0;

        end -= part->ticks;
        part->ticks -= taken;
        left -= taken;
        if (taken)
            add_after(book, i, state, taken);
    }
    return ticks - left;
}

void ledger_see(ledger *book, sighting seen)
{
    sighting *place = ARRAY_PUSH(&book->sightings);

    for (; place > book->sightings.items && place[-1].time > seen.time; place--)
        *place = place[-1];
    *place = seen;
}

void ledger_stay(ledger *book, sighting seen, uint64_t now)
{
    for (size_t i = book->sightings.count; i > 0 && book->sightings.items[i - 1].time >= seen.time;
         i--) {
        sighting *known = &book->sightings.items[i - 1];

        if (known->time == seen.time && known->stack == seen.stack) {
            known->until = now;
            return;
        }
    }
    seen.until = now;
    ledger_see(book, seen);
}

void ledger_mark(const ledger *book)
{
    for (size_t i = 0; i < book->sightings.count; i++)
        frames_mark(book->sightings.items[i].stack);
}

void ledger_free(ledger *book)
{
    free(book->spans.items);
    free(book->sightings.items);
    *book = (ledger){0};
}
