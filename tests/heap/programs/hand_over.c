/* Frees the DLL that hosts the runtime, while threads allocate through another. Prints how often.
 */
#include <stdio.h>
#include <windows.h>

enum { THREADS = 2, MOST_BLOCKS = 1000000 };

static HMODULE second;
static volatile LONG blocks, is_over;

static DWORD WINAPI churn(void *unused)
{
    void *(*make)(size_t) = (void *(*)(size_t))GetProcAddress(second, "plain_make");
    void (*drop)(void *) = (void (*)(void *))GetProcAddress(second, "plain_drop");

    (void)unused;
    for (; !is_over && blocks < MOST_BLOCKS; InterlockedIncrement(&blocks))
        drop(make(100));
    return 0;
}

int main(void)
{
    HMODULE first = LoadLibraryA("first.dll");
    HANDLE threads[THREADS];

    second = LoadLibraryA("plain.dll");
    for (int i = 0; i < THREADS; i++)
        threads[i] = CreateThread(NULL, 0, churn, NULL, 0, NULL);
    while (blocks < 1000)
        Sleep(0);
    FreeLibrary(first);
    is_over = TRUE;
    WaitForMultipleObjects(THREADS, threads, TRUE, INFINITE);
    printf("%ld\n", blocks);
    return 0;
}
