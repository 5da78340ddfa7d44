/* Corrects sightings that a source cannot take fairly, by what else was measured. Each function is
 * given the number of sightings that are being settled. */
#ifndef SAMPLER_WEIGH_H
#define SAMPLER_WEIGH_H

#include "threads/ledger.h"

double weigh_system_samples(ledger *book, size_t count, frame *otherwise);
void weigh_fresh(ledger *book, size_t count);
void weigh_calling(ledger *book, size_t count);

static inline bool is_long(const sighting *seen)
{
    return seen->until > seen->time;
}

static inline bool is_open(const span *part, unsigned state)
{
    return part->state == state && !part->stack;
}

static inline bool is_caller(const sighting *seen)
{
    return seen->kind & SEEN_CALLER && !is_long(seen);
}

static inline bool is_of_state(const sighting *seen, unsigned state)
{
    unsigned running = seen->kind & SEEN_FRESH     ? STATE_FRESH
                       : seen->kind & SEEN_CALLING ? STATE_CALLING
                                                   : NXP_STATE_RUNNING;

    return !is_long(seen) &&
           (state == NXP_STATE_WAITING ? seen->kind & SEEN_WAITING
                                       : seen->kind & SEEN_RUNNING && state == running);
}

static inline uint64_t open_ticks(const ledger *book, unsigned state)
{
    uint64_t total = 0;

    for (size_t i = 0; i < book->spans.count; i++)
        total += is_open(&book->spans.items[i], state) ? book->spans.items[i].ticks : 0;
    return total;
}

#endif
