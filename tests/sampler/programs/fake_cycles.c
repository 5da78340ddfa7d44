/* Gives nxctl the QueryThreadCycleTime that Wine lacks, from the thread's processor time. */
#include <windows.h>

static BOOL WINAPI query_cycles(HANDLE thread, ULONG64 *cycles)
{
    FILETIME unused, kernel, user;

    if (!GetThreadTimes(thread, &unused, &unused, &kernel, &user))
        return FALSE;
    *cycles = 1 + 300ULL * kernel.dwLowDateTime + 300ULL * user.dwLowDateTime;
    return TRUE;
}

BOOL(WINAPI *__imp_QueryThreadCycleTime)(HANDLE, ULONG64 *) = query_cycles;
