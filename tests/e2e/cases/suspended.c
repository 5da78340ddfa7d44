/* Suspends every other thread of its process, as a collector, a hooking library or a crash handler
 * does, and goes on meanwhile. */
#include "case_win32.h"

#include <tlhelp32.h>

static int *volatile nowhere;

LEAF(work)

HIDDEN static void for_each_other_thread(DWORD(WINAPI *act)(HANDLE))
{
    HANDLE list = CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0);
    THREADENTRY32 entry = {.dwSize = sizeof entry};

    for (BOOL more = Thread32First(list, &entry); more; more = Thread32Next(list, &entry)) {
        if (entry.th32OwnerProcessID != GetCurrentProcessId() ||
            entry.th32ThreadID == GetCurrentThreadId())
            continue;
        HANDLE thread = OpenThread(THREAD_SUSPEND_RESUME, FALSE, entry.th32ThreadID);
        REQUIRE(thread && act(thread) != (DWORD)-1);
        CloseHandle(thread);
    }
    CloseHandle(list);
}

HIDDEN static void work_alone(void)
{
    for_each_other_thread(SuspendThread);
    for_each_other_thread(SuspendThread);
    REPEAT (250000)
        work();
}

HIDDEN int main(int argc, char **argv)
{
    SetErrorMode(SEM_NOGPFAULTERRORBOX);
    REPEAT (4) {
        work_alone();
        for_each_other_thread(ResumeThread);
        for_each_other_thread(ResumeThread);
    }
    for_each_other_thread(SuspendThread);
    work();
    if (RUN_IS("stop"))
        REQUIRE_PROFILED(nxp_stop());
    if (RUN_IS("crash"))
        *nowhere = 1;
    if (RUN_IS("exit_thread"))
        ExitThread(0);
    return 0;
}
