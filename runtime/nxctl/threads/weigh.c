#include "threads/weigh.h"

#include <math.h>

/* The kernel's samples in the system take, in turn, the stacks of the holds that found a system
 * call. Returns by how much that widens their spread, since several then rest on one hold. */
double weigh_system_samples(ledger *book, size_t count, frame *otherwise)
{
    sighting *all = book->sightings.items;
    size_t samples = 0, callers = 0;

    for (size_t i = 0; i < count; i++) {
        samples += (all[i].kind & SEEN_IN_SYSTEM) != 0;
        callers += is_caller(&all[i]);
    }
    for (size_t i = 0, done = 0, at = 0, passed = 0; i < count; i++) {
        if (!(all[i].kind & SEEN_IN_SYSTEM))
            continue;
        for (; callers && passed <= (2 * done + 1) * callers / (2 * samples); at++)
            passed += is_caller(&all[at]);
        all[i].stack = callers ? all[at - 1].stack : otherwise;
        all[i].flags = callers ? all[at - 1].flags : 0;
        done++;
    }
    return callers ? sqrt(1 + (double)samples / (double)callers) : 1;
}

/* A thread that has just woken can keep the sampler from a processor, so holds find the start of
 * its work too seldom. But its clock says how far into that work each hold came, and how much time
 * it spent so far in. So the time of each step goes to the sightings nearest to that step, unless
 * those are further away than chance explains. */
void weigh_fresh(ledger *book, size_t count)
{
    size_t found[FRESH_STEPS] = {0}, total = 0, steps = 0;
    uint64_t claimed[FRESH_STEPS] = {0};

    for (size_t i = 0; i < count; i++)
        if (is_of_state(&book->sightings.items[i], STATE_FRESH))
            found[book->sightings.items[i].step]++;
    for (size_t step = 0; step < FRESH_STEPS; step++)
        total += found[step];
    while (steps < FRESH_STEPS && book->fresh[steps])
        steps++;
    for (size_t step = 0; total && step < FRESH_STEPS; step++) {
        for (size_t away = 0; away <= 1 + 2 * steps / total; away++) {
            bool is_before = away <= step && found[step - away];
            bool is_after = away && step + away < FRESH_STEPS && found[step + away];

            if (is_before)
                claimed[step - away] += book->fresh[step] / (1U + is_after);
            if (is_after)
                claimed[step + away] += book->fresh[step] / (1U + is_before);
            if (is_before || is_after)
                break;
        }
    }
    for (size_t i = 0; i < count; i++) {
        sighting *seen = &book->sightings.items[i];

        if (is_of_state(seen, STATE_FRESH))
            seen->ticks = claimed[seen->step] / found[seen->step] + 1;
    }
}

/* Wine's server serves the hold as it does the thread's own calls, so holds land in those calls far
 * too often. The scheduler's ticks need no server. They divide the time between the thread's own
 * code and the calls, and the holds only divide each part. */
void weigh_calling(ledger *book, size_t count)
{
    double total = (double)open_ticks(book, STATE_CALLING),
           ticks = (double)(book->in_user + book->in_kernel);
    double found[2] = {0};

    for (size_t i = 0; i < count; i++)
        found[is_caller(&book->sightings.items[i])] +=
            is_of_state(&book->sightings.items[i], STATE_CALLING);

    double in_user =
        ticks > 0 ? (double)book->in_user / ticks : found[0] / fmax(found[0] + found[1], 1);
    for (size_t i = 0; i < count; i++) {
        sighting *seen = &book->sightings.items[i];

        if (is_of_state(seen, STATE_CALLING))
            seen->ticks = (uint64_t)(total * (is_caller(seen) ? 1 - in_user : in_user) /
                                     found[is_caller(seen)]) +
                          1;
    }
}
