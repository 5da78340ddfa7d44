/* Asking for the thread after the newest costs one call, so even a short thread is seen in time.
 * The documented lists go through all threads of the system. */
#include "threads.h"

#include <string.h>

#define ACCESS_DENIED_STATUS ((NTSTATUS)0xC0000022)
enum { FILETIME_PER_MS = 10000 };

/* What NtQueryInformationThread gives for ThreadBasicInformation. */
typedef struct {
    NTSTATUS exit_status;
    uint64_t teb;
    uint64_t process_id, thread_id, affinity;
    LONG priority, base_priority;
} thread_basics;

static const DWORD to_look = THREAD_QUERY_LIMITED_INFORMATION | SYNCHRONIZE;
static const DWORD to_hold = THREAD_SUSPEND_RESUME | THREAD_GET_CONTEXT | THREAD_QUERY_INFORMATION;

/* Windows steps over a thread that allows nothing. Wine must be asked to. */
static bool open_next(const thread_list *threads, HANDLE *next)
{
    NTSTATUS status = NtGetNextThread(threads->process, threads->newest, to_look, 0, 0, next);

    if (status == ACCESS_DENIED_STATUS)
        status = NtGetNextThread(threads->process, threads->newest, READ_CONTROL, 0, 0, next);
    return NT_SUCCESS(status);
}

sampled_thread *threads_adopt(thread_list *threads)
{
    HANDLE next = NULL;

    while (open_next(threads, &next)) {
        DWORD id = GetThreadId(next);

        if (threads->newest)
            CloseHandle(threads->newest);
        threads->newest = next;
        if (has_ended(next))
            continue;

        HANDLE strong = OpenThread(to_look | to_hold, FALSE, id);
        HANDLE handle = strong ? strong : OpenThread(to_look, FALSE, id);
        if (!handle)
            continue;

        sampled_thread *thread = allocate(1, sizeof *thread);
        *thread = (sampled_thread){
            .next = threads->living, .id = id, .handle = handle, .may_hold = strong};
        return threads->living = thread;
    }
    return NULL;
}

void threads_retire(thread_list *threads, sampled_thread **link)
{
    sampled_thread *thread = *link;

    *link = thread->next;
    CloseHandle(thread->handle);
    thread->handle = NULL;
    thread->stack = NULL;
    thread->next = threads->ended;
    threads->ended = thread;
}

void threads_rotate(thread_list *threads, sampled_thread **link)
{
    sampled_thread *first = *link, **last = &first;

    *link = NULL;
    while (*last)
        last = &(*last)->next;
    *last = threads->living;
    threads->living = first;
}

void threads_sweep(thread_list *threads)
{
    for (sampled_thread *thread = threads->living; thread; thread = thread->next)
        thread->is_marked = false;
    for (sampled_thread **link = &threads->ended; *link;) {
        sampled_thread *thread = *link;

        if (thread->is_marked) {
            thread->is_marked = false;
            link = &thread->next;
            continue;
        }
        *link = thread->next;
        free(thread->name);
        free(thread);
    }
}

void threads_free(thread_list *threads)
{
    while (threads->living)
        threads_retire(threads, &threads->living);
    threads_sweep(threads);
    if (threads->newest)
        CloseHandle(threads->newest);
}

uint64_t thread_teb(sampled_thread *thread)
{
    thread_basics basics = {0};

    if (!thread->teb && NT_SUCCESS(NtQueryInformationThread(thread->handle, ThreadBasicInformation,
                                                            &basics, sizeof basics, NULL)))
        thread->teb = basics.teb;
    return thread->teb;
}

void thread_read_name(sampled_thread *thread)
{
    /* Since Windows 10 1607. */
    typedef HRESULT WINAPI describer(HANDLE, wchar_t **);
    describer *describe = (describer *)(void *)GetProcAddress(GetModuleHandleW(L"kernelbase.dll"),
                                                              "GetThreadDescription");
    wchar_t *wide = NULL;

    if (!describe || FAILED(describe(thread->handle, &wide)))
        return;

    char *name = text_from_wide(wide);
    LocalFree(wide);
    if (strcmp(name, thread->name ? thread->name : "") == 0) {
        free(name);
        return;
    }
    free(thread->name);
    thread->name = name;
    thread->is_name_written = false;
}

bool thread_processor_ticks(const sampled_thread *thread, uint64_t *ticks)
{
    FILETIME created, exited, kernel, user;

    if (!GetThreadTimes(thread->handle, &created, &exited, &kernel, &user))
        return false;
    *ticks = clock_ms((filetime_value(kernel) + filetime_value(user)) / FILETIME_PER_MS);
    return true;
}
