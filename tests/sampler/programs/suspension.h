/* Reads a thread's suspend count without changing it. */
#include <windows.h>

static inline long suspensions_of(HANDLE thread)
{
    enum { THREAD_SUSPEND_COUNT = 35 };
    typedef LONG WINAPI query(HANDLE, int, void *, ULONG, ULONG *);
    query *ask =
        (query *)(void *)GetProcAddress(GetModuleHandleA("ntdll"), "NtQueryInformationThread");
    long count = -1;

    ask(thread, THREAD_SUSPEND_COUNT, &count, sizeof count, NULL);
    return count;
}
