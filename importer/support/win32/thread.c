/* Threads and their signals on Windows. A signal is an event's handle. */
#include "support/memory.h"
#include "support/platform.h"

#include <windows.h>

struct platform_thread {
    HANDLE handle;
    void (*run)(void *context);
    void *context;
};

static DWORD WINAPI enter(void *context)
{
    const platform_thread *thread = context;

    thread->run(thread->context);
    return 0;
}

platform_thread *platform_thread_start(void (*run)(void *context), void *context)
{
    platform_thread *thread = memory_alloc(1, sizeof *thread);

    thread->run = run;
    thread->context = context;
    thread->handle = CreateThread(NULL, 0, enter, thread, 0, NULL);
    if (thread->handle)
        return thread;
    free(thread);
    return NULL;
}

void platform_thread_join(platform_thread *thread)
{
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
    free(thread);
}

platform_signal *platform_signal_new(void)
{
    return CreateEventW(NULL, FALSE, FALSE, NULL);
}

void platform_signal_raise(platform_signal *signal)
{
    SetEvent(signal);
}

void platform_signal_await(platform_signal *signal)
{
    WaitForSingleObject(signal, INFINITE);
}

void platform_signal_free(platform_signal *signal)
{
    if (signal)
        CloseHandle(signal);
}
