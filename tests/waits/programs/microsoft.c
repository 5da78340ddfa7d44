/* Scenes of the functions that the inline code of Microsoft's C++ library calls in msvcp140.dll.
 * Its headers cannot be had, and the DLL is loaded late. A future is a mutex and a condition there.
 */
#include "scene.h"

typedef struct thread {
    HANDLE handle;
    unsigned id;
} thread;

static int (*mutex_lock)(void *), (*mutex_unlock)(void *), (*condition_signal)(void *);
static int (*condition_wait)(void *, void *), (*thread_join)(thread, int *);
static void (*lock_shared)(void *), (*unlock_shared)(void *);
static void (*lock_exclusive)(void *), (*unlock_exclusive)(void *);
static void *mutex[16], *condition[16], *shared[1];
static BOOL flag;

HIDDEN static void hold_mutex(void)
{
    mutex_lock(mutex);
}

WAITER(mutex)
{
    REQUIRE(mutex_lock(mutex) == 0 && mutex_unlock(mutex) == 0);
}

WAKER(mutex)
{
    REQUIRE(mutex_unlock(mutex) == 0);
}

HIDDEN static void hold_shared(void)
{
    lock_exclusive(shared);
}

WAITER(shared)
{
    lock_shared(shared);
    unlock_shared(shared);
}

WAKER(shared)
{
    unlock_exclusive(shared);
    TOUCH();
}

WAITER(condition)
{
    mutex_lock(mutex);
    while (!flag)
        condition_wait(condition, mutex);
    flag = FALSE;
    mutex_unlock(mutex);
}

WAKER(condition)
{
    mutex_lock(mutex);
    flag = TRUE;
    mutex_unlock(mutex);
    REQUIRE(condition_signal(condition) == 0);
}

HIDDEN static DWORD WINAPI joined(void *unused)
{
    (void)unused;
    linger();
    return 0;
}

WAITER(join)
{
    REQUIRE(thread_join((thread){.handle = CreateThread(NULL, 0, joined, NULL, 0, NULL)}, NULL) ==
            0);
}

HIDDEN static void *find(const char *name)
{
    HMODULE library = LoadLibraryW(L"msvcp140.dll");

    REQUIRE(library);
    return (void *)GetProcAddress(library, name);
}

int main(void)
{
    enum { TRY = 2 };
    char path[MAX_PATH];

    ((void (*)(void *, int))find("_Mtx_init_in_situ"))(mutex, TRY);
    ((void (*)(void *))find("_Cnd_init_in_situ"))(condition);
    mutex_lock = find("_Mtx_lock");
    mutex_unlock = find("_Mtx_unlock");
    condition_wait = find("_Cnd_wait");
    condition_signal = find("_Cnd_signal");
    thread_join = find("_Thrd_join");
    /* std::shared_mutex is linked statically, and calls these. */
    lock_shared = (void *)AcquireSRWLockShared;
    unlock_shared = (void *)ReleaseSRWLockShared;
    lock_exclusive = (void *)AcquireSRWLockExclusive;
    unlock_exclusive = (void *)ReleaseSRWLockExclusive;
    PLAY(mutex, hold_mutex);
    PLAY(shared, hold_shared);
    PLAY(condition, NULL);
    REPEAT (8)
        wait_join();
    GetModuleFileNameA(GetModuleHandleW(L"msvcp140.dll"), path, sizeof path);
    printf("%s\n", path);
}
