/* One step of the writer: turns some raw events of one thread and stack into block events.
 *
 * A batch changes nothing that lasts until it commits. The frames that it pushes stand apart from
 * the stack's own, of which it only counts how many are left. */
#ifndef NXP_BATCH_H
#define NXP_BATCH_H

#include "drain/stacks.h"
#include "modules/module.h"

typedef struct nxp_batch {
    nxp_thread *thread;
    nxp_stack *stack;
    uint64_t stack_id;
    uint64_t position;
    uint64_t time;
    bool just_switched;
    uint8_t *out;
    uint64_t count;          /* of block events */
    uint64_t program_events; /* the raw events of hooks behind them */
    nxp_call *top;           /* in nxp_stacks.pushed; its first frame if the batch has none open */
    uint64_t kept;           /* of the stack's own frames */
} nxp_batch;

/* Fails if there is no memory for the stack at `base`. The thread is already defined. */
bool nxp_batch_begin(nxp_batch *batch, nxp_thread *thread, uint64_t base);
void nxp_batch_commit(nxp_batch *batch);

/* Emits an event whose value is not a time. */
void nxp_batch_emit(nxp_batch *batch, nxp_event_kind kind, uint32_t id, uint64_t value);
void nxp_batch_emit_at(nxp_batch *batch, nxp_event_kind kind, uint32_t id, uint64_t time);

/* Since the last event. If the clock has stepped back, it emits that and returns 0. */
uint64_t nxp_batch_ticks_until(nxp_batch *batch, uint64_t time);

uint64_t nxp_batch_depth(const nxp_batch *batch);

/* The frame that is `below` under the top one, or NULL. */
const nxp_call *nxp_batch_frame(const nxp_batch *batch, uint64_t below);

void nxp_batch_push(nxp_batch *batch, nxp_call call, const nxp_procedure *procedure);
void nxp_batch_pop(nxp_batch *batch, nxp_event_kind kind, uint64_t time);

/* Empties the stack, with NXP_EVENT_END_STACK or NXP_EVENT_DROP_STACK. */
void nxp_batch_clear(nxp_batch *batch, nxp_event_kind kind);

/* Ends the stack, and goes on with a new one at the same address. */
void nxp_batch_renew(nxp_batch *batch, uint64_t time);

#endif
