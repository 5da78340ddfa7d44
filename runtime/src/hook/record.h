/* The ways into a ring other than the hook's fast path. */
#ifndef NXP_RECORD_H
#define NXP_RECORD_H

#include "hook/thread.h"

/* This module's own copies, which hooks.S reads. */
extern const _Atomic int64_t *nxp_gate;
extern uint32_t nxp_key_bias;
extern bool nxp_has_xsave;
/* The last site that ran before the module's start-up, or 0. The start-up makes it negative. */
extern intptr_t nxp_early_site;

/* Where nxp_gate points while the module is not part of the process's state. */
extern const _Atomic int64_t nxp_closed_gate;

/* In hooks.S. */
void nxp_hook_v2(void);
void nxp_count_hook(void);
void nxp_cheap_exit_hook(void);
void nxp_flush_hook_v2(void);

/* The slow path. `slot` is where the site's return address is. */
void nxp_record_site(const uintptr_t *slot);

/* Any event of the calling thread, as nxp_raw's word. Only an NXP_RAW_PAYLOAD has data. */
void nxp_record_event(uint64_t word, const uint64_t *data);

EXCEPTION_DISPOSITION nxp_personality_v2(EXCEPTION_RECORD *exception, void *frame, CONTEXT *context,
                                         DISPATCHER_CONTEXT *dispatcher);

/* A visit whose whole time is charged to no procedure. */
typedef struct nxp_pause {
    nxp_visit visit;
    uint64_t start;
} nxp_pause;

nxp_pause nxp_pause_begin(void);
void nxp_pause_end(nxp_pause *pause);

#endif
