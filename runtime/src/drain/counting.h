/* Auto mode: finds hot, tiny procedures and switches them to counting. For the holder of the lock.
 *
 * A procedure switches when the writer decides so. From then on the writer counts an entry
 * whichever hook recorded it, and ignores exits that match no frame. So it does not matter when
 * each thread sees the new code.
 */
#ifndef NXP_COUNTING_H
#define NXP_COUNTING_H

#include "modules/module.h"

enum { NXP_MAX_CHOSEN = 64 };

typedef struct nxp_counting {
    bool on;
    bool has_counted;       /* some procedure, in this capture */
    uint64_t calls;         /* so many calls... */
    uint64_t span_ticks;    /* ...within this time... */
    uint64_t average_ticks; /* ...while all its calls average no more than this */
    nxp_procedure *chosen[NXP_MAX_CHOSEN];
    size_t chosen_count;
    size_t with_exits_count;
    nxp_procedure *unwritten; /* those with calls that the batch has yet to emit */
} nxp_counting;

/* For a new capture, in which every procedure is timed again. */
void nxp_counting_reset(void);

/* Between batches: records the switch of the procedures that the last one chose. */
void nxp_counting_announce(void);

/* After a pass: patches the sites of the procedures that have switched. */
void nxp_counting_patch(void);

/* Forgets what a batch that never committed had gathered. */
void nxp_counting_recover(void);

/* NULL if its module is gone. */
nxp_procedure *nxp_counting_procedure(uint32_t id);

void nxp_counting_judge(nxp_procedure *procedure, uint64_t now);

NXP_INLINE void nxp_counting_observe(const nxp_counting *counting, nxp_procedure *procedure,
                                     uint64_t start, uint64_t end)
{
    if (procedure->span_calls++ == 0)
        procedure->span_start = start;
    procedure->total_ticks += end - start;
    if (procedure->span_calls >= counting->calls)
        nxp_counting_judge(procedure, end);
}

NXP_INLINE void nxp_counting_add(nxp_counting *counting, nxp_procedure *procedure)
{
    if (NXP_LIKELY(procedure->unwritten_calls++ > 0))
        return;
    procedure->next_unwritten = counting->unwritten;
    counting->unwritten = procedure;
}

#endif
