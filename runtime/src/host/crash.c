#include "host/crash.h"

#include "base/file.h"
#include "base/state.h"
#include "control/capture.h"
#include "control/state.h"
#include "drain/drain.h"
#include "hook/alarm.h"
#include "hook/state.h"
#include "host/state.h"
#include "trace/output.h"
#include "trace/state.h"

/* The system can unwind the stack before it ends the process. If that is over within this time, it
 * never reaches the file, and the open frames show where the crash was. */
enum { UNWINDING_MS = 150 };

/* Error severity, apart from the exceptions that C++ and .NET throw all the time. */
static bool may_be_fatal(const EXCEPTION_RECORD *exception)
{
    enum { MSVC_THROW = 0x06D7363, CLR_THROW = 0x0434352 };
    DWORD code = exception->ExceptionCode;

    if (code >> 28 == 0xE)
        return (code & 0xFFFFFFF) != MSVC_THROW && (code & 0xFFFFFFF) != CLR_THROW;
    return code >> 30 == 3 || code == EXCEPTION_BREAKPOINT ||
           code == EXCEPTION_DATATYPE_MISALIGNMENT;
}

void nxp_crash_notice(const EXCEPTION_RECORD *exception)
{
    if (nxp_hook_state->gate && may_be_fatal(exception))
        nxp_alarm_raise(exception->ExceptionCode, (uintptr_t)exception->ExceptionAddress);
}

/* The process outlived the last crash snapshot's cause, so this one takes its place. */
static void replace_snapshot(nxp_crash *crash, const nxp_exception_record *exception)
{
    if (!nxp_capture_snapshot(NXP_END_CRASH, exception))
        return;
    if (crash->last_snapshot)
        nxp_file_delete(crash->last_snapshot, nxp_base_state->scratch);
    crash->last_snapshot = nxp_trace_state->output.counter;
}

void nxp_crash_serve(void)
{
    nxp_alarm *alarm = &nxp_hook_state->alarm;

    if (alarm->state != NXP_ALARM_PENDING)
        return;
    const nxp_exception_record *exception = alarm->exception.code ? &alarm->exception : NULL;
    if (nxp_in_flight()) {
        replace_snapshot(&nxp_host_state->crash, exception);
    } else if (nxp_trace_state->output.file) {
        nxp_drain_all();
        if (exception)
            nxp_output_record(NXP_RECORD_EXCEPTION, exception, sizeof *exception, NULL, 0);
        nxp_output_flush();
        nxp_control_state->next_flush_ms = GetTickCount64() + UNWINDING_MS;
    }
    alarm->served++;
    alarm->state = NXP_ALARM_IDLE;
}
