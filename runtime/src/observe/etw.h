/* The ETW provider. Events use the TraceLogging layout, so each describes itself.
 *
 * The system's callback only notes what sessions want. Everything else is for the holder of the
 * lock. docs/etw.md lists the events. */
#ifndef NXP_ETW_H
#define NXP_ETW_H

#include "modules/module.h"
#include "nxp_trace.h"

#include <evntprov.h>

/* The only way from the runtime to ETW. */
typedef struct nxp_etw_functions {
    ULONG(WINAPI *register_provider)(const GUID *, PENABLECALLBACK, void *, REGHANDLE *);
    ULONG(WINAPI *unregister)(REGHANDLE);
    ULONG(WINAPI *set_information)(REGHANDLE, int, void *, ULONG);
    ULONG(WINAPI *write)(REGHANDLE, const EVENT_DESCRIPTOR *, const GUID *, const GUID *, ULONG,
                         EVENT_DATA_DESCRIPTOR *);
} nxp_etw_functions;

typedef struct nxp_etw {
    nxp_etw_functions functions;
    REGHANDLE handle;
    _Atomic unsigned level; /* 0 while nobody listens */
    _Atomic uint64_t keywords;
    _Atomic bool rundown_wanted;
    bool muted;               /* while a hook does the writer's work */
    uint64_t long_call_ticks; /* UINT64_MAX while nobody wants them */
    uint64_t reported_losses;
    nxp_clock_record recent; /* from which ticks are turned into QPC counts */
} nxp_etw;

/* For the host module, under the loader lock. */
void nxp_etw_register(void);
void nxp_etw_unregister(void);

/* Follows what the sessions want, and reports new losses. */
void nxp_etw_update(void);

void nxp_etw_capture_started(void);
void nxp_etw_capture_stopped(void);
void nxp_etw_snapshot(void);
void nxp_etw_module(const nxp_module *module, bool loaded);
void nxp_etw_long_call(const nxp_procedure *procedure, DWORD thread_id, uint64_t start,
                       uint64_t end);

#endif
