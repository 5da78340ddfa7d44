#include "host/ending.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/state.h"
#include "control/snapshot.h"
#include "control/state.h"
#include "drain/drain.h"
#include "hook/alarm.h"
#include "hook/state.h"
#include "host/state.h"
#include "trace/closing.h"
#include "trace/open_waits.h"
#include "trace/output.h"
#include "trace/state.h"

/* The system can unwind the stack before it ends the process. If that is over within this time, it
 * never reaches the file, and the open frames show where the crash was. */
enum { UNWINDING_MS = 150 };

static void describe_cause(void)
{
    const nxp_alarm *alarm = &nxp_hook_state->alarm;

    if (alarm->exception.code)
        nxp_output_record(NXP_RECORD_EXCEPTION, &alarm->exception, sizeof alarm->exception, NULL,
                          0);
    if (alarm->ending.kind)
        nxp_output_record(NXP_RECORD_ENDING, &alarm->ending, sizeof alarm->ending, NULL, 0);
}

/* The time is when it was noticed, and the address is unknown. */
static void describe_overflow(void)
{
    nxp_exception_record exception = {nxp_hook_state->alarm.overflowed_thread_id,
                                      EXCEPTION_STACK_OVERFLOW, 0, nxp_clock_now()};
    nxp_ending_record ending = {.time = exception.time, .kind = NXP_ENDING_EXCEPTION};

    nxp_output_record(NXP_RECORD_EXCEPTION, &exception, sizeof exception, NULL, 0);
    nxp_output_record(NXP_RECORD_ENDING, &ending, sizeof ending, NULL, 0);
}

/* The process outlived the last crash snapshot's cause, so this one takes its place. */
static void replace_snapshot(void (*describe)(void), bool certain)
{
    nxp_crash_snapshot *last = &nxp_host_state->crash_snapshot;
    const nxp_output *output = &nxp_trace_state->output;

    if (!nxp_snapshot_take(NXP_END_CRASH, describe))
        return;
    if (last->number)
        nxp_file_delete(last->number, nxp_base_state->scratch);
    last->number = output->counter;
    last->end_offset = output->end_offset;
    last->end = output->end;
    last->certain = certain;
}

static void write_cause(void (*describe)(void), bool certain)
{
    if (nxp_keeps()) {
        replace_snapshot(describe, certain);
    } else if (nxp_trace_state->output.file) {
        nxp_drain_all();
        describe();
        nxp_describe_open_waits();
        nxp_output_flush();
        nxp_control_state->next_flush_ms = GetTickCount64() + UNWINDING_MS;
    }
}

void nxp_ending_serve(void)
{
    nxp_alarm *alarm = &nxp_hook_state->alarm;

    nxp_snapshot_redo();
    if (alarm->overflowed_thread_id)
        write_cause(describe_overflow, true);
    alarm->overflowed_thread_id = 0;
    if (alarm->state != NXP_ALARM_PENDING)
        return;
    /* Some programs end that way when all is well, to skip their clean-up. */
    bool is_quick_exit = alarm->ending.kind == NXP_ENDING_TERMINATED && !alarm->ending.exit_code;
    if (!is_quick_exit || !nxp_keeps())
        write_cause(describe_cause, alarm->ending.kind != 0);
    alarm->served++;
    alarm->state = NXP_ALARM_IDLE;
}

/* No callback is told the exit code. But ExitProcess gives it to every thread that it ends, and the
 * writer is one. */
static bool find_exit_code(DWORD *code)
{
    const nxp_resident *resident = &nxp_host_state->resident;

    *code = resident->exit_code;
    if (GetCurrentThreadId() == resident->writer.id)
        return true;
    return resident->writer.life == NXP_LIFE_WANTED &&
           GetExitCodeThread(resident->writer.handle, code) &&
           (*code != STILL_ACTIVE ||
            WaitForSingleObject(resident->writer.handle, 0) == WAIT_OBJECT_0);
}

static nxp_ending_record describe_exit(void)
{
    enum { ABORT_CODE = 3 };
    DWORD fault_code = nxp_hook_state->alarm.fault.exception.code;
    DWORD code = 0;
    bool known = find_exit_code(&code);
    nxp_ending_record ending = {nxp_clock_now(), NXP_ENDING_EXIT, known ? code : 0, known};

    if (fault_code && (ending.exit_code == fault_code || nxp_alarm_is_in_fault()))
        ending.kind = NXP_ENDING_EXCEPTION;
    else if (ending.exit_code == ABORT_CODE && nxp_alarm_is_in_library_abort())
        ending.kind = NXP_ENDING_ABORT;
    else if (ending.exit_code == CONTROL_C_EXIT || nxp_host_state->interrupt.seen)
        ending.kind = NXP_ENDING_INTERRUPT;
    else if (ending.exit_code != ABORT_CODE && nxp_alarm_has_left_abort())
        ending.kind = NXP_ENDING_RECOVERED;
    return ending;
}

void nxp_ending_at_exit(void)
{
    nxp_crash_snapshot *last = &nxp_host_state->crash_snapshot;

    if (nxp_base_state->under_wine && nxp_hook_state->gate) {
        NXP_FOR_EACH_THREAD(thread)
        nxp_thread_has_ended(thread, true); /* looks for a stack overflow */
    }
    nxp_ending_serve();

    nxp_ending_record ending = describe_exit();
    if (nxp_trace_state->output.file) {
        nxp_drain_all();
        nxp_output_record(NXP_RECORD_ENDING, &ending, sizeof ending, NULL, 0);
    }
    if (!last->number)
        return;
    if (last->certain ? ending.kind == NXP_ENDING_RECOVERED : ending.kind != NXP_ENDING_EXCEPTION)
        last->end.reason = NXP_END_SNAPSHOT; /* the program outlived the cause */
    nxp_closing_amend(last->number, last->end_offset, &ending, &last->end);
}
