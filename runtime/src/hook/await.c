#include "hook/await.h"

#include "base/clock.h"
#include "base/lock.h"
#include "base/seam.h"
#include "base/state.h"
#include "base/wake.h"

enum { WAIT_MS = 20, LONGEST_WAIT_MS = 50, STACK_FOR_A_PASS = 24 * NXP_KIB };

uintptr_t nxp_stack_room(void)
{
    ULONG_PTR low = 0;
    ULONG_PTR high = 0;

    GetCurrentThreadStackLimits(&low, &high);
    return (uintptr_t)&low - low;
}

/* Returns whether a pass ended in time. */
static bool await_writer(void)
{
    nxp_writer *writer = &nxp_base_state->writer;

    ResetEvent(writer->passed);
    writer->awaited = true;
    /* If the writer is in a pass, this does nothing, and the end of that pass sets `passed`. */
    nxp_writer_hurry();
    nxp_writer_thaw();
    return WaitForSingleObject(writer->passed, WAIT_MS) == WAIT_OBJECT_0;
}

uint64_t nxp_await_pass(void)
{
    uint64_t start_ms = nxp_clock_ms();

    if (nxp_writer_is_running()) {
        if (await_writer())
            return 0;
    } else if (nxp_stack_room() < STACK_FOR_A_PASS) {
        Sleep(WAIT_MS);
    } else if (nxp_lock_acquire(WAIT_MS)) {
        nxp_seam.pass(true);
        nxp_lock_release();
        return 1;
    }
    uint64_t waited_ms = nxp_clock_ms() - start_ms;
    /* The system's timer can end a wait a tick early or late. Far more than that was a debugger. */
    return nxp_min(waited_ms ? waited_ms : 1, LONGEST_WAIT_MS);
}
