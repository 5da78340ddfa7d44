#include "hook/await.h"

#include "base/lock.h"
#include "base/seam.h"
#include "base/state.h"
#include "base/wake.h"

enum { WAIT_MS = 20, STACK_FOR_A_PASS = 24 * NXP_KIB };

static bool has_stack_for_a_pass(void)
{
    ULONG_PTR low = 0;
    ULONG_PTR high = 0;

    GetCurrentThreadStackLimits(&low, &high);
    return (uintptr_t)&low - low >= STACK_FOR_A_PASS;
}

uint64_t nxp_await_pass(void)
{
    nxp_writer *writer = &nxp_base_state->writer;

    if (nxp_writer_is_running()) {
        ResetEvent(writer->passed);
        writer->awaited = true;
        nxp_writer_hurry(); /* a pass that is under way clears `called` before it looks at this */
        return WaitForSingleObject(writer->passed, WAIT_MS) == WAIT_OBJECT_0 ? 0 : WAIT_MS;
    }
    if (!has_stack_for_a_pass()) {
        Sleep(WAIT_MS);
        return WAIT_MS;
    }
    if (!nxp_lock_acquire(WAIT_MS))
        return WAIT_MS;
    nxp_seam.pass(true);
    nxp_lock_release();
    return 1;
}
