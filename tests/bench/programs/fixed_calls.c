/* Calls of about 1 ms each: a fixed amount of work, a loop on the clock, and a sleep. */
#include <nxprof.h>
#include <windows.h>

enum { CALLS = 400, ROUNDS = 1000000 };

static volatile unsigned long long sink;

__attribute__((noinline)) static void works(void)
{
    unsigned long long value = sink;

    for (int i = 0; i < ROUNDS; i++)
        value = value * value + 1;
    sink = value;
}

NXP_NO_PROFILE static double now_ms(void)
{
    LARGE_INTEGER now, frequency;

    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&frequency);
    return 1000.0 * (double)now.QuadPart / (double)frequency.QuadPart;
}

__attribute__((noinline)) static void spins(void)
{
    for (double end = now_ms() + 1; now_ms() < end;)
        continue;
}

__attribute__((noinline)) static void sleeps(void)
{
    Sleep(1);
    sink++;
}

int main(int argc, char **argv)
{
    void (*const kinds[])(void) = {works, spins, sleeps};

    (void)argc;
    (void)argv;
    for (size_t i = 0; i < ARRAYSIZE(kinds) * CALLS; i++)
        kinds[i / CALLS]();
    return 0;
}
