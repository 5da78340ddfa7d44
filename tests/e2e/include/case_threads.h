/* case_win32.h, and the number of the process's threads, the runtime's among them. */
#ifndef CASE_THREADS_H
#define CASE_THREADS_H

#include "case_win32.h"

#include <tlhelp32.h>

HIDDEN static int count_threads(void)
{
    HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0);
    THREADENTRY32 thread = {.dwSize = sizeof thread};
    int count = 0;

    for (BOOL more = Thread32First(snapshot, &thread); more; more = Thread32Next(snapshot, &thread))
        count += thread.th32OwnerProcessID == GetCurrentProcessId();
    CloseHandle(snapshot);
    return count;
}

HIDDEN static void await_threads(int count)
{
    for (int waited_ms = 0; count_threads() > count; waited_ms += 10) {
        REQUIRE(waited_ms < 20000);
        Sleep(10);
    }
}

#endif
