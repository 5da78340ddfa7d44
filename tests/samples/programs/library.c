/* Spends its time in the C library, in a callback, and with threads that only wait. */
#include <stdlib.h>
#include <string.h>
#include <windows.h>

enum { NUMBERS = 20000, BYTES = 1 << 22, WORKERS = 4 };

static int numbers[NUMBERS];
static char from[BYTES], to[BYTES];
static volatile size_t size = BYTES;
static volatile unsigned sink;
static HANDLE done;

static int compare(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

__attribute__((noinline)) static void sort(void)
{
    for (int i = 0; i < NUMBERS; i++)
        numbers[i] = i * 7919 % 10007;
    qsort(numbers, NUMBERS, sizeof *numbers, compare);
    sink = (unsigned)numbers[0];
}

__attribute__((noinline)) static void copy(void)
{
    from[sink % BYTES]++;
    memcpy(to, from, size);
    sink = (unsigned)to[sink % BYTES];
}

__attribute__((noinline)) static void compute(void)
{
    for (unsigned i = 0; i < 1000000; i++)
        sink += i;
}

__attribute__((noinline)) static void wait_for_job(void)
{
    WaitForSingleObject(done, INFINITE);
    sink++;
}

static DWORD WINAPI worker(void *unused)
{
    wait_for_job();
    return unused != NULL;
}

static void repeat(void (*work)(void), DWORD milliseconds)
{
    for (DWORD end = GetTickCount() + milliseconds; GetTickCount() < end;)
        work();
}

int main(void)
{
    HANDLE threads[WORKERS];

    done = CreateEventA(NULL, TRUE, FALSE, NULL);
    for (int i = 0; i < WORKERS; i++)
        threads[i] = CreateThread(NULL, 0, worker, NULL, 0, NULL);
    repeat(compute, 1200);
    repeat(sort, 600);
    repeat(copy, 400);
    SetEvent(done);
    WaitForMultipleObjects(WORKERS, threads, TRUE, INFINITE);
    return 0;
}
