/* Three loops whose costs are as 1 to 3 to 6. The comments mark lines for the tests. */
#include <stdlib.h>
#include <windows.h>

typedef unsigned long long word;
volatile word sink = 1;

/* Each step waits for the last, so it costs the same wherever it stands. */
#define STEP(x) ((x) = ((x) ^ (x) >> 29) * 0x9E3779B97F4A7C15U)

static inline __attribute__((always_inline)) word stir(word x, int count)
{
#pragma nounroll
    for (int i = 0; i < count; i++) /* stir */
        STEP(x);                    /* stir */
    return x;
}

__attribute__((noinline)) static void three_loops(int unit)
{
    word x = sink;

#pragma nounroll
    for (int i = 0; i < unit; i++) /* first */
        STEP(x);                   /* first */
#pragma nounroll
    for (int i = 0; i < 3 * unit; i++) /* second */
        STEP(x);                       /* second */
    sink = stir(x, 6 * unit);          /* third */
}

int main(int argc, char **argv)
{
    for (DWORD end = GetTickCount() + (DWORD)atoi(argv[argc - 1]); GetTickCount() < end;)
        three_loops(3000 + argc); /* call */
    Sleep(50);                    /* nap */
    return 0;
}
