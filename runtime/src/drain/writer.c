#include "drain/writer.h"

#include "base/lock.h"
#include "base/seam.h"
#include "base/state.h"
#include "base/wake.h"
#include "drain/state.h"
#include "hook/thread.h"
#include "modules/patch.h"
#include "observe/state.h"
#include "trace/state.h"

enum {
    IDLE_MS = 50,
    /* After a pass of this many events it comes back by itself, and no thread pays to wake it. */
    BUSY_EVENTS = 16384,
    BUSY_MS = 1,
};

DWORD nxp_writer_serve(void)
{
    nxp_writer *writer = &nxp_base_state->writer;
    DWORD sleep_ms = IDLE_MS;

    nxp_visit visit = nxp_visit_begin();
    writer->running = writer->called = true;
    if (nxp_lock_acquire(INFINITE)) {
        uint64_t events = nxp_observe_state->events;

        nxp_seam.pass(false);
        if (nxp_trace_state->capture.active)
            nxp_patch_tail_calls(nxp_drain_state->counting.has_counted);
        if (!nxp_trace_state->capture.active)
            sleep_ms = INFINITE;
        else if (nxp_observe_state->events - events >= BUSY_EVENTS)
            sleep_ms = BUSY_MS;
        nxp_lock_release();
    }
    writer->called = false;
    nxp_writer_release_waiters();
    nxp_visit_end(&visit);
    return sleep_ms;
}
