/* Ways for a process or a thread to end other than by returning. Each makes ten calls. */
#include "cases.h"

#include <setjmp.h>
#include <signal.h>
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

static DWORD WINAPI spin(void *rounds)
{
    for (;; InterlockedIncrement(rounds))
        busy();
}

int ends_threads(void)
{
    for (LONG wanted = 1; wanted < 1000000; wanted *= 2) {
        volatile LONG rounds = 0;
        HANDLE thread = CreateThread(NULL, 0, spin, (void *)&rounds, 0, NULL);

        require(thread != NULL, "starting a thread");
        while (rounds < wanted)
            SwitchToThread();
        TerminateThread(thread, 0);
        WaitForSingleObject(thread, INFINITE);
        CloseHandle(thread);
    }
    work(10);
    return 0;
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

static jmp_buf after_abort;

static void leave_abort(int number)
{
    (void)number;
    longjmp(after_abort, 1);
}

int survives_abort(void)
{
    (void)signal(SIGABRT, leave_abort);
    return setjmp(after_abort) ? 0 : aborts();
}

/* The system sees what it does of a throw in Microsoft's C++. */
int throws_uncaught(void)
{
    work(10);
    RaiseException(0xE06D7363, EXCEPTION_NONCONTINUABLE, 0, NULL);
    return 0;
}
