/* A pipeline, a fork and join, or a lock convoy, as the argument says. In each, `bottleneck`
 * decides when the program ends, and `bystander` runs all the while on threads that nobody waits
 * for. */
#include <string.h>
#include <windows.h>

#define KEPT __attribute__((noinline)) static

enum { ITEMS = 20, WORKERS = 3 };

static CRITICAL_SECTION lock;
static HANDLE produced;
static volatile LONG bystander_calls, light_workers = WORKERS - 1;

static inline __attribute__((always_inline)) void burn(int units)
{
    for (volatile int i = 0; i < units * 500000; i++)
        continue;
}

KEPT void bottleneck(int units)
{
    burn(units);
}

KEPT void light_work(int units)
{
    burn(units + 1);
}

KEPT void bystander(void)
{
    burn(7);
}

KEPT void take_turn(void)
{
    EnterCriticalSection(&lock);
    bottleneck(5);
    LeaveCriticalSection(&lock);
}

static DWORD WINAPI stand_by(void *unused)
{
    (void)unused;
    for (;; InterlockedIncrement(&bystander_calls))
        bystander();
}

static DWORD WINAPI run_stage(void *number)
{
    for (int i = 0; i < ITEMS * (number != (void *)2); i++) {
        if (number) {
            WaitForSingleObject(produced, INFINITE);
            light_work(1);
        } else {
            bottleneck(15);
            ReleaseSemaphore(produced, 1, NULL);
        }
    }
    return 0;
}

static DWORD WINAPI run_share(void *number)
{
    if (number != (void *)1) {
        light_work(2 * ITEMS);
        InterlockedDecrement(&light_workers);
        return 0;
    }
    /* It ends last, however the threads are scheduled. */
    while (light_workers)
        bottleneck(1);
    bottleneck(10 * ITEMS);
    return 0;
}

static DWORD WINAPI run_convoy(void *unused)
{
    (void)unused;
    for (int i = 0; i < ITEMS; i++) {
        take_turn();
        light_work(0);
    }
    return 0;
}

int main(int argc, char **argv)
{
    (void)argc;
    LPTHREAD_START_ROUTINE work = !strcmp(argv[1], "pipeline") ? run_stage
                                  : !strcmp(argv[1], "fork")   ? run_share
                                                               : run_convoy;
    HANDLE workers[WORKERS];

    InitializeCriticalSection(&lock);
    produced = CreateSemaphoreW(NULL, 0, ITEMS, NULL);
    for (int i = 0; i < 2; i++)
        CreateThread(NULL, 0, stand_by, NULL, 0, NULL);
    while (bystander_calls < 100) /* more work than the bottleneck will have */
        Sleep(10);
    for (INT_PTR i = 0; i < WORKERS; i++)
        workers[i] = CreateThread(NULL, 0, work, (void *)i, 0, NULL);
    for (int i = 0; i < WORKERS; i++)
        WaitForSingleObject(workers[i], INFINITE);
}
