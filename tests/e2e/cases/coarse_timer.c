/* Gives the runtime Windows' usual timer, which ticks every 15.6 ms, where Wine's is exact. */
#include "case_imports.h"

enum { TICK_US = 15625, CALLS = 300000, STALL_MS = 400 };

static BOOL ends_early;
static volatile BOOL disk_is_stalled;
static LONG stalled_writes;

LEAF(leaf)

/* A wait ends on the tick before its time or on the one after. */
HIDDEN static DWORD coarse(DWORD ms)
{
    if (ms == 0 || ms == INFINITE)
        return ms;
    return (DWORD)((ms * 1000ULL / TICK_US + !ends_early) * TICK_US / 1000);
}

HIDDEN static DWORD WINAPI wait_for_one(HANDLE handle, DWORD ms)
{
    return REAL(WaitForSingleObject)(handle, coarse(ms));
}

HIDDEN static DWORD WINAPI wait_for_many(DWORD count, const HANDLE *handles, BOOL all, DWORD ms)
{
    return REAL(WaitForMultipleObjects)(count, handles, all, coarse(ms));
}

HIDDEN static ULONGLONG WINAPI tick_count(void)
{
    return REAL(GetTickCount64)() * 1000 / TICK_US * TICK_US / 1000;
}

HIDDEN static BOOL WINAPI write_file(HANDLE file, const void *data, DWORD size, DWORD *written,
                                     OVERLAPPED *overlapped)
{
    while (disk_is_stalled && !is_standard_error(file)) {
        count_up(&stalled_writes);
        Sleep(1);
    }
    return REAL(WriteFile)(file, data, size, written, overlapped);
}

HIDDEN static void patch_imports(void)
{
    ends_early = GetEnvironmentVariableA("EARLY", NULL, 0) > 0;
    PATCH(WaitForSingleObject, wait_for_one);
    PATCH(WaitForMultipleObjects, wait_for_many);
    PATCH(GetTickCount64, tick_count);
    PATCH(WriteFile, write_file);
}

/* Returns the milliseconds that the calls took. */
HIDDEN static LONGLONG work(void)
{
    LARGE_INTEGER start, end, frequency;

    QueryPerformanceCounter(&start);
    REPEAT (CALLS)
        leaf();
    QueryPerformanceCounter(&end);
    QueryPerformanceFrequency(&frequency);
    return (end.QuadPart - start.QuadPart) * 1000 / frequency.QuadPart;
}

HIDDEN int main(int argc, char **argv)
{
    if (RUN_IS("stalled")) {
        disk_is_stalled = TRUE;
        leaf();
#ifdef NXP_PROFILE
        await_count(&stalled_writes, 1);
#endif
        REQUIRE_PROFILED(work() >= STALL_MS);
        disk_is_stalled = FALSE;
        return 0;
    }
    work();
    /* The last events reach the writer though nothing wakes it. */
#ifdef NXP_PROFILE
    while (read_counters().events < 2 * CALLS)
        Sleep(1);
#endif
    return 0;
}
