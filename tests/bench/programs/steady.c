/* A fixed amount of arithmetic, split over as many threads as the argument says. */
#include <stdlib.h>
#include <windows.h>

enum { PIECES = 1200, STEPS = 1000000 };

__attribute__((noinline)) static unsigned piece(unsigned value)
{
    for (unsigned i = 0; i < STEPS; i++)
        value = value * value + i;
    return value;
}

static DWORD WINAPI work(void *pieces)
{
    unsigned value = 3;

    for (size_t i = 0; i < (size_t)pieces; i++)
        value = piece(value);
    return value;
}

int main(int argc, char **argv)
{
    HANDLE threads[MAXIMUM_WAIT_OBJECTS];
    DWORD count = argc > 1 ? strtoul(argv[1], NULL, 10) : 1;

    for (DWORD i = 0; i < count; i++)
        threads[i] = CreateThread(NULL, 0, work, (void *)(size_t)(PIECES / count), 0, NULL);
    return WaitForMultipleObjects(count, threads, TRUE, INFINITE) == WAIT_FAILED;
}
