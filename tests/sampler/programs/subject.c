/* Prints its process id, and then does what its argument names until its input ends. Each line of
 * input is a command, and is answered with a number. Functions are exported to give the sampler
 * their names. */
#include "suspension.h"

#include <nxprof.h>
#include <process.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

#define NAMED __declspec(dllexport) __attribute__((noinline))

static volatile LONG steps, finished;
static volatile unsigned sink;

/* The array gives the function a frame, and so an entry in .pdata. */
#define SPINNER(name)                                                                              \
    NAMED void name(int rounds)                                                                    \
    {                                                                                              \
        volatile unsigned local[4] = {__LINE__};                                                   \
        for (int i = 0; i < rounds; i++)                                                           \
            local[0] = local[0] * 31 + 7;                                                          \
        sink = local[0];                                                                           \
    }

SPINNER(spin)
SPINNER(one_part)
SPINNER(three_parts)
SPINNER(short_lived)

static void busy(void)
{
    spin(100000);
}

static void shares(void)
{
    one_part(100000);
    three_parts(300000);
}

NAMED void tiny(void)
{
    sink++;
}

static void calls(void)
{
    for (int i = 0; i < 1000; i++)
        tiny();
    spin(10000);
}

static int compare(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

static void libraries(void)
{
    static int numbers[1 << 14];
    static char from[1 << 22], to[sizeof from];
    volatile size_t size = sizeof from;

    for (unsigned i = 0; i < ARRAYSIZE(numbers); i++)
        numbers[i] = (int)(i * 2654435761U >> 8);
    qsort(numbers, ARRAYSIZE(numbers), sizeof *numbers, compare);
    from[steps & 255] = 1;
    for (int i = 0; i < 4; i++) {
        memcpy(to, from, size);
        sink += (unsigned)to[sink & 255];
    }
}

NAMED DWORD WINAPI wait_for_job(void *event)
{
    return WaitForSingleObject(event, INFINITE) + 1;
}

static void with_idle_threads(int count)
{
    HANDLE never = steps ? NULL : CreateEventA(NULL, TRUE, FALSE, NULL);

    for (int i = 0; never && i < count; i++)
        CloseHandle(CreateThread(NULL, 1 << 16, wait_for_job, never, 0, NULL));
    busy();
}

static void idle(void)
{
    with_idle_threads(4);
}

static void crowd(void)
{
    with_idle_threads(300);
}

static DWORD WINAPI work_on(void *unused)
{
    (void)unused;
    while (!finished)
        busy();
    return 0;
}

static void throng(void)
{
    for (int i = 0; !steps && i < 12; i++)
        CloseHandle(CreateThread(NULL, 1 << 16, work_on, NULL, 0, NULL));
    Sleep(10);
}

static DWORD WINAPI live_briefly(void *unused)
{
    typedef HRESULT WINAPI namer(HANDLE, const wchar_t *);
    namer *describe =
        (namer *)(void *)GetProcAddress(GetModuleHandleA("kernelbase"), "SetThreadDescription");

    (void)unused;
    describe(GetCurrentThread(), L"Eintagsfliege \x00FC");
    short_lived(5000000);
    return 0;
}

static void mayflies(void)
{
    HANDLE thread = CreateThread(NULL, 0, live_briefly, NULL, 0, NULL);

    WaitForSingleObject(thread, INFINITE);
    CloseHandle(thread);
}

static void *main_fiber;

NAMED void WINAPI in_fiber(void *unused)
{
    (void)unused;
    for (;; SwitchToFiber(main_fiber))
        spin(1000000);
}

static void fibers(void)
{
    static void *other;

    if (!other) {
        main_fiber = ConvertThreadToFiber(NULL);
        other = CreateFiber(0, in_fiber, NULL);
    }
    one_part(1000000);
    SwitchToFiber(other);
}

NAMED void descend(int depth)
{
    depth ? descend(depth - 1) : spin(10000000);
    sink++;
}

static void deep(void)
{
    descend(steps % 2 ? 1000 : 5000);
}

/* A loop in memory that belongs to no image. */
static void generated(void)
{
    static const unsigned char loop[] = {0xFF, 0xC9, 0x75, 0xFC, 0xC3};
    static void (*code)(int);

    if (!code)
        code = (void (*)(int))memcpy(VirtualAlloc(NULL, 64, MEM_COMMIT, PAGE_EXECUTE_READWRITE),
                                     loop, sizeof loop);
    code(1000000);
}

NAMED DWORD WINAPI for_ever(void *unused)
{
    (void)unused;
    spin(1);
    for (;;)
        __asm__ volatile("");
}

static void endless(void)
{
    if (!steps)
        CloseHandle(CreateThread(NULL, 0, for_ever, NULL, 0, NULL));
    Sleep(10);
}

/* The two are built alike, and so get the same address. */
static void plugs(void)
{
    static const char *const names[] = {"red", "sky"};
    HMODULE library = LoadLibraryA(names[steps % 2]);
    void (*run)(int) = (void (*)(int))(void *)GetProcAddress(library, names[steps % 2]);

    run(20000000);
    FreeLibrary(library);
}

static long obey(char command, HANDLE main_thread)
{
    if (command == '!')
        *(volatile int *)(size_t)finished = 1;
    if (command == 'k')
        TerminateProcess(GetCurrentProcess(), 77);
    if (command == '?')
        return suspensions_of(main_thread);
    if (command == '+')
        return nxp_start();
    if (command == '-')
        return nxp_stop();
    return command == 'n' ? nxp_snapshot() : steps;
}

static DWORD WINAPI answer(void *main_thread)
{
    char line[64];

    for (DWORD size;
         ReadFile(GetStdHandle(STD_INPUT_HANDLE), line, sizeof line, &size, NULL) && size > 0;) {
        printf("%ld\n", obey(line[0], main_thread));
        fflush(stdout);
    }
    finished = TRUE;
    return 0;
}

#define ACTIVITY(name) {#name, name}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*step)(void);
    } activities[] = {ACTIVITY(busy),  ACTIVITY(shares),    ACTIVITY(libraries), ACTIVITY(idle),
                      ACTIVITY(crowd), ACTIVITY(throng),    ACTIVITY(mayflies),  ACTIVITY(fibers),
                      ACTIVITY(deep),  ACTIVITY(generated), ACTIVITY(endless),   ACTIVITY(plugs),
                      ACTIVITY(calls)};
    size_t chosen = 0;

    printf("%lu\n", GetCurrentProcessId());
    fflush(stdout);
    if (argc > 2 && strcmp(argv[1], "parent") == 0)
        return (int)_spawnl(_P_WAIT, argv[0], "child", argv[2], NULL) + 1;
    while (chosen < ARRAYSIZE(activities) &&
           (argc < 2 || strcmp(argv[1], activities[chosen].name) != 0))
        chosen++;
    if (chosen == ARRAYSIZE(activities))
        return 99;
    CloseHandle(CreateThread(NULL, 0, answer,
                             OpenThread(THREAD_ALL_ACCESS, FALSE, GetCurrentThreadId()), 0, NULL));
    for (; !finished; steps++)
        activities[chosen].step();
    return 0;
}
