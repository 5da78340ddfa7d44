/* Threads that work side by side, outlive main, or wait. */
#include "cases.h"

#include <string.h>

static DWORD WINAPI worker(void *unused)
{
    (void)unused;
    work(100000);
    return 0;
}

int threads(void)
{
    HANDLE workers[8];

    for (size_t i = 0; i < ARRAYSIZE(workers); i++)
        workers[i] = CreateThread(NULL, 0, worker, NULL, 0, NULL);
    require(WaitForMultipleObjects(ARRAYSIZE(workers), workers, TRUE, INFINITE) == WAIT_OBJECT_0,
            "waiting for the threads");
    return 0;
}

static DWORD WINAPI survivor(void *main_thread)
{
    WaitForSingleObject(main_thread, INFINITE);
    work(10);
    return 7;
}

int last_thread(void)
{
    HANDLE self = OpenThread(SYNCHRONIZE, FALSE, GetCurrentThreadId());

    require(self && CreateThread(NULL, 0, survivor, self, 0, NULL), "starting a thread");
    ExitThread(7);
}

/* It stands where the C library has the constructors of thread_local objects. */
static volatile LONG globals_exist, early_threads;

static void NTAPI notice_thread(void *module, DWORD reason, void *reserved)
{
    (void)module;
    (void)reserved;
    if (reason == DLL_THREAD_ATTACH && !globals_exist)
        InterlockedIncrement(&early_threads);
}

__attribute__((section(".CRT$XLE"), used)) static const PIMAGE_TLS_CALLBACK callback =
    notice_thread;

__attribute__((constructor)) static void make_globals(void)
{
    if (strstr(GetCommandLineA(), " start_up"))
        Sleep(200); /* time for a thread to start, if there is one */
    globals_exist = TRUE;
}

int start_up(void)
{
    require(early_threads == 0, "keeping other threads out of a program that has not started");
    work(10);
    return 0;
}

static DWORD WINAPI idler(void *done)
{
    WaitForSingleObject(done, INFINITE);
    TOUCH();
    return 0;
}

KEPT static void spinner(void)
{
    for (int i = 0; i < 10000000; i++)
        TOUCH();
}

int spins_and_waits(void)
{
    HANDLE done = CreateEventW(NULL, TRUE, FALSE, NULL);
    HANDLE thread = CreateThread(NULL, 0, idler, done, 0, NULL);

    require(done && thread, "starting a thread");
    for (int i = 0; i < 300; i++)
        spinner();
    SetEvent(done);
    WaitForSingleObject(thread, INFINITE);
    return 0;
}
