/* Ways for a process to end other than by returning. Each first makes ten calls. */
#include "cases.h"

#include <stdlib.h>

KEPT static void busy(void)
{
    TOUCH();
}

static DWORD WINAPI keep_busy(void *started)
{
    for (;;) {
        SetEvent(started);
        busy();
    }
}

int exits_busy(void)
{
    HANDLE started = CreateEventW(NULL, FALSE, FALSE, NULL);

    require(started && CreateThread(NULL, 0, keep_busy, started, 0, NULL), "starting a thread");
    WaitForSingleObject(started, INFINITE);
    work(10);
    ExitProcess(5);
}

int terminates(void)
{
    work(10);
    return TerminateProcess(GetCurrentProcess(), 6);
}

KEPT static void culprit(volatile int *place)
{
    *place = 1;
}

int crashes(void)
{
    work(10);
    culprit(VirtualAlloc(NULL, 1, MEM_RESERVE, PAGE_NOACCESS));
    return 0;
}

/* Near the end it touches the last pages ahead of the stack pointer, as a large frame's probe does.
 * Wine would otherwise leave no room for any handler to start. */
KEPT static int descend(int depth)
{
    volatile int room[64] = {depth};
    ULONG_PTR low, high;

    GetCurrentThreadStackLimits(&low, &high);
    if ((ULONG_PTR)room - low < 20480)
        for (const volatile char *place = (const volatile char *)room;; place -= 4096)
            (void)*place;
    return depth < 0 ? 0 : descend(depth + 1) + room[0];
}

int overflows(void)
{
    work(10);
    return descend(0);
}

int aborts(void)
{
    work(10);
    abort();
}
