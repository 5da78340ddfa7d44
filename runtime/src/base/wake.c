#include "base/wake.h"

#include "base/state.h"

bool nxp_writer_is_running(void)
{
    return nxp_base_state->writer.running && !nxp_is_exiting();
}

void nxp_writer_wake(void)
{
    if (nxp_base_state->writer.wake)
        SetEvent(nxp_base_state->writer.wake);
}

bool nxp_writer_hurry(void)
{
    nxp_writer *writer = &nxp_base_state->writer;

    if (writer->called || atomic_exchange(&writer->called, true))
        return false;
    nxp_writer_wake();
    return true;
}

void nxp_writer_thaw(void)
{
    const nxp_writer *writer = &nxp_base_state->writer;

    for (size_t i = 0; i < NXP_LENGTH(writer->threads); i++) {
        while (writer->threads[i] && (LONG)ResumeThread(writer->threads[i]) > 1) {
        }
    }
}

void nxp_writer_release_waiters(void)
{
    if (atomic_exchange(&nxp_base_state->writer.awaited, false))
        SetEvent(nxp_base_state->writer.passed);
}
