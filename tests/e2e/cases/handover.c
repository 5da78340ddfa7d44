/* Unloads the DLL that hosts the runtime while another thread is deep in a second one. */
#include "case_win32.h"

enum { ROUNDS = 300 };

typedef void (*work_function)(int leaves, void (*callback)(void));

static work_function beta_work;
static LONG rounds, unloaded;

/* The thread keeps calling until the unloading is over, and then makes up the number. */
HIDDEN static void keep_busy(void)
{
    for (; rounds < ROUNDS; count_up(&rounds)) {
        beta_work(1000, NULL);
        if (!unloaded)
            Sleep(1);
    }
    await_count(&unloaded, 1);
}

HIDDEN static DWORD WINAPI caller(void *unused)
{
    (void)unused;
    beta_work(0, keep_busy);
    return 0;
}

int main(void)
{
    HMODULE alpha = LoadLibraryA("alpha"), beta = LoadLibraryA("beta");

    beta_work = (work_function)(void (*)(void))GetProcAddress(beta, "beta_work");
    HANDLE thread = start_thread(caller, NULL);
    await_count(&rounds, 3);
    REQUIRE(FreeLibrary(alpha));
    count_up(&unloaded);
    join_thread(thread);
    return 0;
}
