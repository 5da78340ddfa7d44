/* Allocates and frees small blocks. The arguments are the threads, and the allocations of each. */
#include <stdlib.h>
#include <windows.h>

enum { LIVE_BLOCKS = 1024, MOST_THREADS = 64 };

static long allocations;

/* Each thread has its own heap, so that the plain run does not queue for one lock. */
static DWORD WINAPI churn(void *unused)
{
    HANDLE heap = HeapCreate(0, 0, 0);
    void *blocks[LIVE_BLOCKS] = {0};
    unsigned random = 1;

    (void)unused;
    for (long i = 0; i < allocations; i++) {
        void **block = &blocks[(random = random * 1664525 + 1013904223) >> 22];

        HeapFree(heap, 0, *block);
        *block = HeapAlloc(heap, 0, 16 + (random >> 8) % 64);
    }
    return !HeapDestroy(heap);
}

int main(int argc, char **argv)
{
    DWORD count = argc == 3 ? strtoul(argv[1], NULL, 10) : 0;
    HANDLE threads[MOST_THREADS];

    if (!count || count > MOST_THREADS)
        return 2;
    allocations = strtol(argv[2], NULL, 10);
    for (DWORD i = 0; i < count; i++)
        threads[i] = CreateThread(NULL, 0, churn, NULL, 0, NULL);
    return WaitForMultipleObjects(count, threads, TRUE, INFINITE) == WAIT_FAILED;
}
