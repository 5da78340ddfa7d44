/* Programs for count mode. The argument picks one. */
#include "case_imports.h"

static LONG clock_reads;

HIDDEN static BOOL WINAPI read_clock(LARGE_INTEGER *count)
{
    static BOOL(WINAPI * real)(LARGE_INTEGER *);

    count_up(&clock_reads);
    if (!real)
        real = REAL(QueryPerformanceCounter);
    return real(count);
}

HIDDEN static INT_PTR WINAPI refuse(void)
{
    SetLastError(ERROR_ACCESS_DENIED);
    return 0;
}

HIDDEN static void patch_imports(void)
{
    PATCH(QueryPerformanceCounter, read_clock);
    if (GetEnvironmentVariableA("FIXED_CODE", NULL, 0))
        PATCH(VirtualProtect, refuse);
    if (GetEnvironmentVariableA("CROWDED", NULL, 0))
        REPEAT (100)
            TlsAlloc();
}

LEAF(leaf)
LEAF(while_active)
LEAF(while_paused)

KEPT static DWORD WINAPI worker(void *index)
{
    REPEAT (10000 * ((INT_PTR)index + 1))
        leaf();
    return 0;
}

HIDDEN static void without_clock(void)
{
    leaf();
    LONG before = clock_reads;
    REPEAT (1000000)
        leaf();
    printf("%ld\n", clock_reads - before);
}

static volatile BOOL finished;

HIDDEN static DWORD WINAPI spinner(void *unused)
{
    (void)unused;
    while (!finished)
        leaf();
    return 0;
}

HIDDEN static void intervals(void)
{
    HANDLE thread = start_thread(spinner, NULL);

    for (int calls = 1; calls <= 10; calls++) {
        while_paused();
        REQUIRE(nxp_start());
        REPEAT (calls)
            while_active();
        REQUIRE(nxp_stop());
        while_paused();
    }
    finished = TRUE;
    join_thread(thread);
}

static LONG users_ready, libraries_loaded;
static void (*library_work)(void);

/* It has its counters before each library adds to their number. */
HIDDEN static DWORD WINAPI library_user(void *unused)
{
    (void)unused;
    leaf();
    for (int round = 1; round <= 2; round++) {
        count_up(&users_ready);
        await_count(&libraries_loaded, round);
        library_work();
    }
    count_up(&users_ready);
    return 0;
}

HIDDEN static void libraries(void)
{
    enum { USERS = 3 };
    HANDLE users[USERS];

    for (int i = 0; i < USERS; i++)
        users[i] = start_thread(library_user, NULL);
    await_count(&users_ready, USERS);
    for (int round = 1; round <= 2; round++) {
        HMODULE library = LoadLibraryA("crowd_of_procedures");

        library_work = (void (*)(void))GetProcAddress(library, "call_all");
        count_up(&libraries_loaded);
        await_count(&users_ready, USERS * (round + 1));
        REQUIRE(FreeLibrary(library));
    }
    for (int i = 0; i < USERS; i++)
        join_thread(users[i]);
}

/* Nothing asks for a flush, and the function that ends the process has no site before it. */
HIDDEN static void killed(void)
{
    REPEAT (10000)
        leaf();
    while (read_counters().events < 10000)
        Sleep(1);
    /* If their write is already over, the next one is a record of the clock. */
    for (unsigned long long bytes = read_counters().bytes; read_counters().bytes == bytes;)
        Sleep(1);
    REAL(TerminateProcess)(GetCurrentProcess(), 9);
}

HIDDEN int main(int argc, char **argv)
{
    if (RUN_IS("threads"))
        run_threads(16, worker);
    if (RUN_IS("without_clock"))
        without_clock();
    if (RUN_IS("intervals"))
        intervals();
    if (RUN_IS("libraries"))
        libraries();
    if (RUN_IS("killed"))
        killed();
    return 0;
}
