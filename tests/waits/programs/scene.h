/* A scene is two functions: wait_NAME blocks, and wake_NAME ends that from another thread. Only the
 * waiter can tell that it did block, so a scene is played until it has, a few times. C and C++. */
#ifndef SCENE_H
#define SCENE_H

#include "case.h"

#include <windows.h>

#define WAITER(name) KEPT static void wait_##name(void)
#define WAKER(name) KEPT static void wake_##name(void)
#define PLAY(name, hold) play(hold, wait_##name, wake_##name)

typedef void part(void);

static struct {
    part *hold, *wake;
    volatile LONG is_held, is_waiting;
    volatile double woken_ms;
} stage;

HIDDEN static double now_ms(void)
{
    LARGE_INTEGER count, frequency;

    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&frequency);
    return 1000.0 * (double)count.QuadPart / (double)frequency.QuadPart;
}

HIDDEN static void linger(void)
{
    Sleep(4);
}

HIDDEN static DWORD WINAPI play_waker(void *unused)
{
    (void)unused;
    if (stage.hold)
        stage.hold();
    stage.is_held = TRUE;
    while (!stage.is_waiting)
        linger();
    linger();
    stage.woken_ms = now_ms();
    stage.wake();
    return 0;
}

/* `hold` runs first, on the waker's thread, and can be NULL. */
HIDDEN static void play(part *hold, part *wait, part *wake)
{
    for (int blocked = 0; blocked < 3;) {
        stage.hold = hold;
        stage.wake = wake;
        stage.is_held = FALSE;
        stage.is_waiting = FALSE;
        HANDLE thread = CreateThread(NULL, 0, play_waker, NULL, 0, NULL);
        while (!stage.is_held)
            Sleep(1);
        stage.is_waiting = TRUE;
        double began_ms = now_ms();
        wait();
        WaitForSingleObject(thread, INFINITE);
        CloseHandle(thread);
        blocked += stage.woken_ms - began_ms > 2;
    }
}

#endif
