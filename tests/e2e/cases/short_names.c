/* Threads that describe themselves and end at once, and one that the exit ends. */
#include "case_win32.h"

static HRESULT(WINAPI *describe)(HANDLE thread, const WCHAR *name);
static LONG named;

LEAF(task)

KEPT static DWORD WINAPI job(void *unused)
{
    (void)unused;
    describe(GetCurrentThread(), L"job");
    task();
    return 0;
}

HIDDEN static DWORD WINAPI stay(void *unused)
{
    (void)unused;
    task();
    nxp_flush();
    describe(GetCurrentThread(), L"last");
    count_up(&named);
    Sleep(INFINITE);
    return 0;
}

HIDDEN int main(void)
{
    describe = (void *)GetProcAddress(GetModuleHandleA("kernelbase"), "SetThreadDescription");
    REPEAT (25)
        run_threads(6, job);
    start_thread(stay, NULL);
    await_count(&named, 1);
    return 0;
}
