/* case.h, with Win32 and helpers for threads and the control window. None is instrumented. */
#ifndef CASE_WIN32_H
#define CASE_WIN32_H

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include "case.h"

/* Defines a TLS callback. The runtime's own is in .CRT$XLAB, so "AA" runs before it. */
#define TLS_CALLBACK(order, function)                                                              \
    __attribute__((section(".CRT$XL" order), used)) const PIMAGE_TLS_CALLBACK function##_entry =   \
        function

HIDDEN static HANDLE start_thread(LPTHREAD_START_ROUTINE routine, void *argument)
{
    HANDLE thread = CreateThread(NULL, 0, routine, argument, 0, NULL);

    REQUIRE(thread);
    return thread;
}

HIDDEN static void join_thread(HANDLE thread)
{
    REQUIRE(WaitForSingleObject(thread, INFINITE) == WAIT_OBJECT_0);
    CloseHandle(thread);
}

/* Runs up to 64 threads side by side, and waits for them. Each gets its index. */
HIDDEN static void run_threads(int count, LPTHREAD_START_ROUTINE routine)
{
    HANDLE threads[64];

    for (int i = 0; i < count; i++)
        threads[i] = start_thread(routine, (void *)(INT_PTR)i);
    for (int i = 0; i < count; i++)
        join_thread(threads[i]);
}

HIDDEN static void count_up(LONG *counter)
{
    __atomic_add_fetch(counter, 1, __ATOMIC_SEQ_CST);
}

HIDDEN static void await_count(const LONG *counter, LONG count)
{
    while (__atomic_load_n(counter, __ATOMIC_SEQ_CST) < count)
        Sleep(1);
}

HIDDEN static nxp_counters read_counters(void)
{
    nxp_counters counters;

    nxp_get_counters(&counters);
    return counters;
}

/* For auto mode: returns once the writer has switched that many procedures to counting. */
HIDDEN static void await_counted_procedures(unsigned count)
{
    while (nxp_flush() && read_counters().counted_procedures < count)
        Sleep(1);
    nxp_flush(); /* changes the sites, if the writer has not yet */
}

/* This process's first control window after `previous`, or NULL. Loads user32. */
HIDDEN static HWND find_control_window(HWND previous)
{
    char title[40];

    wsprintfA(title, "NexusFPCProfiler-%lu", GetCurrentProcessId());
    return FindWindowExA(NULL, previous, "NexusFPCProfilerControl", title);
}

HIDDEN static LRESULT send_control(const char *message)
{
    return SendMessageA(find_control_window(NULL), RegisterWindowMessageA(message), 0, 0);
}

#endif
