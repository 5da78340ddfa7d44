/* A seeded mix of bursts, waits, system calls, short threads and more threads than processors. It
 * times its own work, and prints each function's seconds on a processor.
 *
 * Arguments: the seed, and the milliseconds for which it runs. */
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>
#include <x86intrin.h>

enum { FUNCTIONS = 4, MOST_THREADS = 8, STEP = 2000, OFF_PROCESSOR_US = 40 };

static volatile LONG64 cycles[FUNCTIONS];
static volatile LONG is_over;
static volatile unsigned sink;
static double cycles_per_us;

/* A step that took far too long was interrupted, and counts as the one before it did. */
static inline __attribute__((always_inline)) void burn(int function, unsigned us)
{
    unsigned long long goal = (unsigned long long)(us * cycles_per_us), done = 0, usual = 0;
    unsigned value = sink;

    for (unsigned long long before = __rdtsc(), now; done < goal; before = now) {
        for (int i = 0; i < STEP; i++) {
            value = value * value + 1;
            __asm__ volatile("" : "+r"(value));
        }
        now = __rdtsc();
        usual = (double)(now - before) > OFF_PROCESSOR_US * cycles_per_us ? usual : now - before;
        done += usual;
    }
    sink = value;
    InterlockedAdd64(&cycles[function], (LONG64)done);
}

#define WORK(number)                                                                               \
    __attribute__((noinline)) static void work##number(unsigned us)                                \
    {                                                                                              \
        burn(number, us);                                                                          \
    }
WORK(0)
WORK(1)
WORK(2)
WORK(3)

static unsigned pick(unsigned *seed, unsigned count)
{
    *seed = *seed * 1664525 + 1013904223;
    return (*seed >> 12) % count;
}

/* The same functions follow each other in every round, as in a frame. */
static void work(unsigned seed, unsigned longest_us)
{
    static void (*const functions[])(unsigned) = {work0, work1, work2, work3};

    for (unsigned parts = 2 + pick(&seed, 2), first = pick(&seed, FUNCTIONS); parts > 0; parts--)
        functions[(first + parts) % FUNCTIONS](longest_us / 4 + pick(&seed, longest_us * 3 / 4));
}

static DWORD WINAPI live_briefly(void *seed)
{
    work((unsigned)(size_t)seed, 2000);
    return 0;
}

static DWORD WINAPI live(void *given)
{
    enum { STEADY, FRAMES, CALLS, SPAWNER, KINDS };
    unsigned seed = (unsigned)(size_t)given, kind = pick(&seed, KINDS);
    unsigned longest_us = 200U << pick(&seed, 5), sleep_ms = 1 + pick(&seed, 15);

    while (!is_over) {
        if (kind == SPAWNER) {
            HANDLE thread = CreateThread(NULL, 0, live_briefly, (void *)(size_t)seed, 0, NULL);

            WaitForSingleObject(thread, INFINITE);
            CloseHandle(thread);
            continue;
        }
        work(seed, longest_us);
        if (kind == FRAMES)
            Sleep(sleep_ms);
        if (kind == CALLS)
            CloseHandle(CreateSemaphoreA(NULL, 0, 1, NULL));
    }
    return 0;
}

static void measure_clock(void)
{
    LARGE_INTEGER frequency, start, end;

    QueryPerformanceFrequency(&frequency);
    QueryPerformanceCounter(&start);

    unsigned long long before = __rdtsc();
    Sleep(10);
    QueryPerformanceCounter(&end);
    cycles_per_us = (double)(__rdtsc() - before) / (double)(end.QuadPart - start.QuadPart) *
                    (double)frequency.QuadPart / 1e6;
}

int main(int argc, char **argv)
{
    HANDLE threads[MOST_THREADS];

    if (argc != 3)
        return 2;

    unsigned seed = strtoul(argv[1], NULL, 10) * 2654435761U, count = 1U << pick(&seed, 4);
    measure_clock();
    for (unsigned i = 0; i < count; i++)
        threads[i] = CreateThread(NULL, 0, live, (void *)(size_t)pick(&seed, 1 << 20), 0, NULL);
    Sleep(strtoul(argv[2], NULL, 10));
    is_over = TRUE;
    WaitForMultipleObjects(count, threads, TRUE, INFINITE);
    for (int i = 0; i < FUNCTIONS; i++)
        printf("work%d %f\n", i, (double)cycles[i] / cycles_per_us / 1e6);
    return 0;
}
