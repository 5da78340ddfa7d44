#include "hook/alarm.h"

#include "base/clock.h"
#include "base/state.h"
#include "hook/await.h"
#include "hook/record.h"
#include "hook/state.h"
#include "hook/thread.h"

enum { STACK_FOR_A_WALK = 16 * NXP_KIB, STACK_FOR_A_HANDLER = 12 * NXP_KIB };

static bool claim(nxp_alarm *alarm)
{
    nxp_alarm_state idle = NXP_ALARM_IDLE;

    return atomic_compare_exchange_strong(&alarm->state, &idle, NXP_ALARM_CLAIMED);
}

static bool may_wait_longer(uint64_t *waited_ms)
{
    const nxp_writer *writer = &nxp_base_state->writer;

    if (*waited_ms >= nxp_base_state->settings.stall_ms ||
        writer->stalled_at == writer->progress + 1)
        return false;
    *waited_ms += nxp_await_pass();
    return true;
}

/* Whether a frame of the calling thread stands within `length` bytes from `address`. Without room
 * for a walk it is taken to. */
static bool is_on_stack(uintptr_t address, size_t length)
{
    void *frames[128];

    if (nxp_stack_room() < STACK_FOR_A_WALK)
        return true;
    for (WORD count = RtlCaptureStackBackTrace(0, NXP_LENGTH(frames), frames, NULL); count--;) {
        if ((uintptr_t)frames[count] - address < length)
            return true;
    }
    return false;
}

/* Stale bytes on the stack can pass the first test, so a walk decides. */
bool nxp_alarm_is_in_fault(void)
{
    const nxp_fault *fault = &nxp_hook_state->alarm.fault;

    return fault->exception.system_thread_id == GetCurrentThreadId() &&
           (uintptr_t)fault->place >= (uintptr_t)&fault &&
           (uintptr_t)fault->place < nxp_stack_base() &&
           fault->place->ExceptionCode == fault->exception.code &&
           is_on_stack(fault->instruction, 1);
}

/* Another thread cannot be walked, for the exit has ended it, but its stack can still be read. */
bool nxp_alarm_has_left_abort(void)
{
    enum { LONGEST_CALL = 64 }; /* from the site to the end of the call, with its arguments */
    const nxp_abort *call = &nxp_hook_state->alarm.abort;
    MEMORY_BASIC_INFORMATION region;

    if (!call->slot || call->thread_ended)
        return call->thread_ended;
    if (!VirtualQuery(call->slot, &region, sizeof region) || region.Protect != PAGE_READWRITE)
        return false;
    return *call->slot - call->site >= LONGEST_CALL ||
           (call->thread_id == GetCurrentThreadId() && !is_on_stack(call->site, LONGEST_CALL));
}

static bool is_in_abort_of(const wchar_t *library)
{
    uintptr_t start = (uintptr_t)nxp_system_function(library, "abort");
    DWORD64 image = 0;
    const RUNTIME_FUNCTION *function = start ? RtlLookupFunctionEntry(start, &image, NULL) : NULL;

    return function && is_on_stack(start + 1, image + function->EndAddress - start);
}

bool nxp_alarm_is_in_library_abort(void)
{
    return nxp_stack_room() >= 2 * (uintptr_t)STACK_FOR_A_WALK &&
           (is_in_abort_of(L"msvcrt.dll") || is_in_abort_of(L"ucrtbase.dll"));
}

void nxp_alarm_thread_ending(void)
{
    nxp_abort *call = &nxp_hook_state->alarm.abort;

    if (call->thread_id == GetCurrentThreadId())
        call->thread_ended = true;
}

/* The cause is an exception, an ending, or both. */
static void raise_alarm(const EXCEPTION_POINTERS *pointers, nxp_ending_record ending)
{
    nxp_alarm *alarm = &nxp_hook_state->alarm;
    nxp_pause pause = nxp_pause_begin();
    uint64_t time = nxp_clock_now();
    uint64_t waited_ms = 0;
    bool claimed = false;

    if (pointers && pointers->ExceptionRecord->ExceptionCode == EXCEPTION_STACK_OVERFLOW &&
        pause.visit.thread && nxp_stack_room() >= STACK_FOR_A_HANDLER)
        pause.visit.thread->handles_overflow = true;
    while (!pause.visit.nested && !(claimed = claim(alarm)) && may_wait_longer(&waited_ms)) {
    }
    if (claimed) {
        const EXCEPTION_RECORD *record = pointers ? pointers->ExceptionRecord : NULL;
        uint64_t served = alarm->served;
        bool in_fault = nxp_alarm_is_in_fault();

        alarm->exception.code = 0;
        alarm->ending = ending;
        alarm->ending.time = time;
        if (record)
            alarm->exception = (nxp_exception_record){GetCurrentThreadId(), record->ExceptionCode,
                                                      (uintptr_t)record->ExceptionAddress, time};
        if (record && !in_fault)
            alarm->fault = (nxp_fault){alarm->exception, record, pointers->ContextRecord->Rip};
        if (!record && in_fault)
            alarm->ending.kind = NXP_ENDING_EXCEPTION;
        alarm->state = NXP_ALARM_PENDING;
        while (alarm->served == served && may_wait_longer(&waited_ms)) {
        }
    }
    nxp_pause_end(&pause);
}

/* Error severity, apart from the exceptions that C++ and .NET throw all the time. */
static bool may_be_fatal(DWORD code)
{
    enum { CLR_THROW = 0x0434352 };

    if (code >> 28 == 0xE)
        return code != NXP_MSVC_THROW && (code & 0xFFFFFFF) != CLR_THROW;
    return code >> 30 == 3 || code == EXCEPTION_BREAKPOINT ||
           code == EXCEPTION_DATATYPE_MISALIGNMENT;
}

void nxp_alarm_exception(const EXCEPTION_POINTERS *pointers)
{
    if (nxp_hook_state->gate && may_be_fatal(pointers->ExceptionRecord->ExceptionCode))
        raise_alarm(pointers, (nxp_ending_record){0});
}

void nxp_alarm_uncaught(const EXCEPTION_POINTERS *pointers)
{
    if (nxp_hook_state->gate && pointers->ExceptionRecord->ExceptionCode == NXP_MSVC_THROW)
        raise_alarm(pointers, (nxp_ending_record){.kind = NXP_ENDING_EXCEPTION});
}

static bool is_this_process(HANDLE process)
{
    nxp_visit visit = nxp_visit_begin();
    bool same = process == GetCurrentProcess() ||
                (process && GetProcessId(process) == GetCurrentProcessId());

    nxp_visit_end(&visit);
    return same;
}

void nxp_alarm_fatal_call(const uintptr_t *slot)
{
    enum { RAX = -1, RCX = -2, RDX = -3 }; /* as hooks.S pushes them */

    if (slot[RAX] != NXP_FLUSH_TERMINATES) {
        nxp_hook_state->alarm.abort = (nxp_abort){GetCurrentThreadId(), slot, *slot, false};
        raise_alarm(NULL, (nxp_ending_record){.kind = NXP_ENDING_ABORT});
    } else if (is_this_process((HANDLE)slot[RCX])) {
        raise_alarm(NULL, (nxp_ending_record){.kind = NXP_ENDING_TERMINATED,
                                              .exit_code = (uint32_t)slot[RDX],
                                              .has_exit_code = true});
    }
}
