/* Divides a ledger's measured time among the stacks of its sightings. It is only arithmetic. */
#ifndef SAMPLER_DIVIDE_H
#define SAMPLER_DIVIDE_H

#include "threads/ledger.h"

typedef ARRAY_OF(span) span_list;

typedef struct {
    frame *not_sampled, *system; /* the stacks of time that no sighting places */
    bool is_blind_in_kernel;     /* a tick there gives no sample, so no sample may be stretched */
    bool lacks_queue_clock;      /* waiting spans hold the time in the queue too */
} division_rules;

/* Fills `placed` with spans that all have a stack, and lie end to end from the ledger's start. The
 * ledger goes on from its end, with the sightings that are still of use. */
void divide_ledger(ledger *book, const division_rules *rules, span_list *placed);

#endif
