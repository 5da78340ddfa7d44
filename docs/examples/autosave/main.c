/* A game that saves its world on a second thread, and stutters when it does. */
#include <nxprof.h>
#include <string.h>
#include <windows.h>

enum { CELLS = 1 << 16, FRAMES = 100 };

static SRWLOCK world_lock = SRWLOCK_INIT;
static unsigned world[CELLS], copy[CELLS];
static HANDLE wants_save;

__attribute__((noinline)) static void pack(volatile unsigned *cells)
{
    for (int pass = 0; pass < 1000; pass++)
        for (int i = 1; i < CELLS; i++)
            cells[i] ^= cells[i - 1] >> 3;
}

__attribute__((noinline)) static void save(void)
{
    AcquireSRWLockShared(&world_lock);
    memcpy(copy, world, sizeof copy);
    pack(copy);
    ReleaseSRWLockShared(&world_lock);
}

static DWORD WINAPI saver(void *unused)
{
    (void)unused;
    nxp_set_thread_name("saver");
    while (WaitForSingleObject(wants_save, INFINITE) == WAIT_OBJECT_0)
        save();
    return 0;
}

__attribute__((noinline)) static void update(unsigned frame)
{
    AcquireSRWLockExclusive(&world_lock);
    for (int i = 0; i < CELLS; i++)
        world[i] = world[i] * 31 + frame;
    ReleaseSRWLockExclusive(&world_lock);
}

int main(void)
{
    wants_save = CreateEventW(NULL, FALSE, FALSE, NULL);
    CreateThread(NULL, 0, saver, NULL, 0, NULL);
    for (unsigned frame = 0; frame < FRAMES; frame++) {
        update(frame);
        if (frame % 40 == 10)
            SetEvent(wants_save);
        Sleep(4);
    }
    return 0;
}
