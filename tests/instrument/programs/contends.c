/* One thread allocates, and then wakes the other. */
#include "case.h"

#include <stdlib.h>
#include <windows.h>

static SRWLOCK lock;
static CONDITION_VARIABLE changed;
static int is_done;
static void *volatile block;

KEPT void allocate(void)
{
    block = malloc(100);
}

KEPT void announce(void)
{
    is_done = 1;
    WakeConditionVariable(&changed);
    TOUCH();
}

KEPT void await_it(void)
{
    while (!is_done)
        SleepConditionVariableSRW(&changed, &lock, INFINITE, 0);
}

static DWORD WINAPI work(void *unused)
{
    (void)unused;
    REPEAT (25)
        allocate();
    AcquireSRWLockExclusive(&lock); /* which the other thread holds until it sleeps */
    announce();
    ReleaseSRWLockExclusive(&lock);
    return 0;
}

int main(void)
{
    AcquireSRWLockExclusive(&lock);

    HANDLE thread = CreateThread(NULL, 0, work, NULL, 0, NULL);
    await_it();
    ReleaseSRWLockExclusive(&lock);
    return (int)WaitForSingleObject(thread, INFINITE);
}
