#include "host/service.h"

#include "base/beacon.h"
#include "base/state.h"
#include "base/text.h"
#include "base/wake.h"
#include "control/capture.h"
#include "control/command.h"
#include "drain/writer.h"
#include "hook/alarm.h"
#include "hook/state.h"
#include "host/copy.h"
#include "host/ending.h"
#include "host/last_thread.h"
#include "host/resident.h"
#include "host/shield.h"
#include "host/state.h"
#include "modules/state.h"
#include "nxp_control.h"
#include "observe/state.h"

enum { THREAD_STACK_SIZE = 256 * NXP_KIB, WINDOW_WAIT_MS = 5000 };

#define COPY_TEXT(array, text)                                                                     \
    do {                                                                                           \
        _Static_assert(sizeof(text) <= sizeof(array), "the text must fit");                        \
        nxp_copy(array, text, sizeof(text));                                                       \
    } while (0)
/* From the import table: a function that the headers do not mark as imported has the address of a
 * thunk in this module. */
#define DECLARE_IMPORT(name) extern __typeof__(name) *const __imp_##name;
NXP_KERNEL_FUNCTIONS(DECLARE_IMPORT)
#define SET_FUNCTION(name) resident->kernel.name = __imp_##name;
#define NAME_OF(name) #name "\0"

static void watch_unloading(nxp_resident *resident)
{
    LONG(NTAPI * watch)(ULONG flags, void *callback, void *context, void **cookie) =
        nxp_system_function(L"ntdll.dll", "LdrRegisterDllNotification");
    void *cookie = NULL;

    resident->first_module = &nxp_modules_state->first;
    if (watch)
        watch(0, nxp_copy_place(nxp_resident_library), resident, &cookie);
}

static void furnish(nxp_resident *resident)
{
    char title[32];

    nxp_resident_in_place = resident->self = resident;
    NXP_KERNEL_FUNCTIONS(SET_FUNCTION)
    resident->scheduling.get = nxp_system_function(L"kernel32.dll", "GetProcessInformation");
    resident->scheduling.set = nxp_system_function(L"kernel32.dll", "SetProcessInformation");
    COPY_TEXT(resident->user_names, NXP_USER_FUNCTIONS(NAME_OF));
    COPY_TEXT(resident->user_library, L"user32.dll");
    COPY_TEXT(resident->class_name, NXP_WINDOW_CLASS);
    COPY_TEXT(resident->message_names[NXP_COMMAND_START], NXP_MESSAGE_START);
    COPY_TEXT(resident->message_names[NXP_COMMAND_STOP], NXP_MESSAGE_STOP);
    COPY_TEXT(resident->message_names[NXP_COMMAND_SNAPSHOT], NXP_MESSAGE_SNAPSHOT);
    COPY_TEXT(resident->message_names[NXP_COMMAND_STATUS], NXP_MESSAGE_STATUS);
    nxp_format(title, sizeof title, "%ls%lu", NXP_WINDOW_TITLE_PREFIX, GetCurrentProcessId());
    nxp_widen(resident->title, NXP_LENGTH(resident->title), title);
    resident->window_class.lpfnWndProc = (WNDPROC)nxp_copy_place(nxp_resident_procedure);
    resident->window_class.hInstance = GetModuleHandleW(NULL);
    resident->window_class.lpszClassName = resident->class_name;
    watch_unloading(resident);
    /* After the handlers that the program has so far, so that it never sees what they mend. */
    AddVectoredExceptionHandler(0,
                                (PVECTORED_EXCEPTION_HANDLER)nxp_copy_place(nxp_resident_handler));
}

static bool have_event(HANDLE *event, bool manual_reset)
{
    if (!*event)
        *event = CreateEventW(NULL, manual_reset, FALSE, NULL);
    return *event != NULL;
}

static bool start_thread(nxp_own_thread *thread, LPTHREAD_START_ROUTINE routine)
{
    nxp_resident *resident = &nxp_host_state->resident;

    if (atomic_exchange(&thread->life, NXP_LIFE_WANTED) != NXP_LIFE_NONE)
        return true;
    DWORD id = 0;
    HANDLE handle = CreateThread(NULL, THREAD_STACK_SIZE, nxp_copy_place(routine), resident,
                                 STACK_SIZE_PARAM_IS_A_RESERVATION | CREATE_SUSPENDED, &id);
    if (!handle) {
        thread->life = NXP_LIFE_NONE;
        return false;
    }
    nxp_beacon_replace_thread(thread->id, id);
    if (thread->former_handle)
        CloseHandle(thread->former_handle);
    thread->former_handle = thread->handle;
    thread->former_id = thread->id;
    thread->handle = nxp_base_state->writer.threads[thread == &resident->window] = handle;
    thread->id = id;
    ResumeThread(handle);
    return true;
}

/* The thread starts now even if its window comes later, while the shield covers every image. */
static bool start_window(nxp_resident *resident)
{
    wchar_t name[64];

    if (nxp_base_state->settings.window == NXP_WINDOW_LATER && !resident->window_request) {
        nxp_format_wide(name, NXP_LENGTH(name), NXP_WINDOW_REQUEST_PREFIX, GetCurrentProcessId());
        if (!(resident->window_request = CreateEventW(NULL, TRUE, FALSE, name)))
            return false;
    }
    return have_event(&resident->window_wake, false) && have_event(&resident->window_tried, true) &&
           start_thread(&resident->window, nxp_resident_window);
}

void nxp_service_start(bool in_program)
{
    nxp_resident *resident = &nxp_host_state->resident;

    /* The program's own image is never unloaded, so it needs no copy. */
    if (!resident->code &&
        (resident->code = in_program ? (uint8_t *)nxp_resident_begin : nxp_copy_make()))
        furnish(resident);
    if (resident->code)
        nxp_shield_raise();
    nxp_last_thread_init();
    bool writer = resident->code && have_event(&nxp_base_state->writer.wake, false) &&
                  have_event(&nxp_base_state->writer.passed, true);
    resident->waits[0] = nxp_base_state->writer.wake;
    writer = writer && start_thread(&resident->writer, nxp_resident_writer);
    /* Without the writer, nothing would end the window's thread after the program's last. */
    bool window =
        nxp_base_state->settings.window == NXP_WINDOW_OFF || (writer && start_window(resident));

    if (!writer && !nxp_host_state->writer_missed)
        nxp_say("warning: cannot start the profiler's threads, so there is no control window and "
                "the program's own threads write the trace");
    nxp_host_state->writer_missed |= !writer;
    if (writer && !window)
        nxp_command_obey(NXP_COMMAND_NO_WINDOW, 0);
}

static void dismiss(nxp_own_thread *thread, HANDLE wake)
{
    nxp_life wanted = NXP_LIFE_WANTED;

    if (atomic_compare_exchange_strong(&thread->life, &wanted, NXP_LIFE_LEAVING))
        SetEvent(wake);
}

void nxp_service_dismiss(void)
{
    nxp_resident *resident = &nxp_host_state->resident;

    if (resident->code)
        nxp_shield_raise(); /* for the images that have come since */
    dismiss(&resident->writer, resident->waits[0]);
    dismiss(&resident->window, resident->window_wake);
}

/* ETW's functions can take locks that the program holds, so a borrowed thread calls none. */
void nxp_service_pass(bool borrowed)
{
    nxp_etw *etw = &nxp_observe_state->etw;

    etw->muted = borrowed;
    if (borrowed)
        etw->long_call_ticks = UINT64_MAX;
    nxp_ending_serve();
    nxp_capture_pass();
    etw->muted = false;
}

/* The system ends the process with its last thread, so the writer lets the window's go first. */
static DWORD withdraw(void)
{
    nxp_resident *resident = &nxp_host_state->resident;

    nxp_say(
        "warning: cannot list the process's threads, so the profiler's own end now; there is no "
        "control window, and the program's threads write the trace");
    nxp_command_obey(NXP_COMMAND_FLUSH, 0);
    nxp_base_state->writer.running = false;
    dismiss(&resident->window, resident->window_wake);
    if (resident->window.handle)
        WaitForSingleObject(resident->window.handle, WINDOW_WAIT_MS);
    dismiss(&resident->writer, resident->waits[0]);
    return 0;
}

static DWORD serve(bool witness_ended)
{
    return witness_ended && !nxp_last_thread_check() ? withdraw() : nxp_writer_serve();
}

/* An uncaught C++ exception ends in a fail-fast, which nothing sees. So the first throw puts a
 * filter before whichever the program has by then, and that one still decides. It is done only
 * once, because a later filter of the program's may call ours. */
static void notice(const EXCEPTION_POINTERS *pointers, bool unhandled)
{
    nxp_resident *resident = &nxp_host_state->resident;

    if (unhandled) {
        nxp_alarm_uncaught(pointers);
    } else if (pointers->ExceptionRecord->ExceptionCode != NXP_MSVC_THROW) {
        nxp_alarm_exception(pointers);
    } else if (nxp_hook_state->gate && !resident->has_filter &&
               !atomic_exchange(&resident->has_filter, true)) {
        nxp_visit visit = nxp_visit_begin();
        resident->next_filter = SetUnhandledExceptionFilter(
            (LPTOP_LEVEL_EXCEPTION_FILTER)nxp_copy_place(nxp_resident_filter));
        nxp_visit_end(&visit);
    }
}

void nxp_service_set_host(bool this_module)
{
    nxp_resident *resident = &nxp_host_state->resident;

    nxp_writer_thaw();
    AcquireSRWLockExclusive(&resident->guard);
    resident->serve = this_module ? serve : NULL;
    resident->obey = this_module ? nxp_command_obey : NULL;
    resident->notice = this_module ? notice : NULL;
    nxp_base_state->writer.running = false;
    ReleaseSRWLockExclusive(&resident->guard);
    nxp_writer_wake();
}

void nxp_service_await_window(void)
{
    const nxp_resident *resident = &nxp_host_state->resident;

    if (resident->window.life == NXP_LIFE_WANTED && !resident->window_request)
        WaitForSingleObject(resident->window_tried, WINDOW_WAIT_MS);
}
