/* Scenes of the functions that the inline code of Microsoft's C++ library calls in msvcp140.dll.
 * Its headers cannot be had, and the DLL is loaded late. */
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

/* What std::async hands to the library's thread pool. */
typedef struct chore {
    void *work;
    void (*callback)(void *);
    void *data;
} chore;

static int (*condition_broadcast)(void *), (*schedule_chore)(chore *);
static void (*release_chore)(chore *), (*broadcast_at_exit)(void);
static void (*register_at_exit)(void *, void *, int *);

/* The state that a promise shares with its future. */
static struct {
    void *mutex[16], *condition[16];
    int value, is_ready;
} promised;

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

HIDDEN static int future_get(void)
{
    mutex_lock(promised.mutex);
    while (!promised.is_ready)
        condition_wait(promised.condition, promised.mutex);
    promised.is_ready = FALSE;
    mutex_unlock(promised.mutex);
    return promised.value;
}

/* It wakes all, with the lock still held. */
HIDDEN static void promise_set_value(int value)
{
    mutex_lock(promised.mutex);
    promised.value = value;
    promised.is_ready = TRUE;
    condition_broadcast(promised.condition);
    mutex_unlock(promised.mutex);
}

WAITER(future)
{
    REQUIRE(future_get() == 7);
}

WAKER(future)
{
    promise_set_value(7);
    TOUCH();
}

WAITER(future_at_exit)
{
    REQUIRE(future_get() == 8);
}

/* set_value_at_thread_exit, and then the end of a std::thread. The library does all the rest. */
WAKER(future_at_exit)
{
    mutex_lock(promised.mutex);
    promised.value = 8;
    register_at_exit(promised.condition, promised.mutex, &promised.is_ready);
    broadcast_at_exit();
    TOUCH();
}

KEPT static void wake_async(void *unused)
{
    (void)unused;
    linger();
    promise_set_value(9);
    TOUCH();
}

WAITER(async)
{
    chore task = {.callback = wake_async};

    REQUIRE(schedule_chore(&task) == 0 && future_get() == 9);
    release_chore(&task);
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
    void (*mutex_init)(void *, int) = find("_Mtx_init_in_situ");
    void (*condition_init)(void *) = find("_Cnd_init_in_situ");

    mutex_init(mutex, TRY);
    mutex_init(promised.mutex, TRY);
    condition_init(condition);
    condition_init(promised.condition);
    mutex_lock = find("_Mtx_lock");
    mutex_unlock = find("_Mtx_unlock");
    condition_wait = find("_Cnd_wait");
    condition_signal = find("_Cnd_signal");
    condition_broadcast = find("_Cnd_broadcast");
    register_at_exit = find("_Cnd_register_at_thread_exit");
    broadcast_at_exit = find("_Cnd_do_broadcast_at_thread_exit");
    schedule_chore = find("?_Schedule_chore@details@Concurrency@@YAHPEAU_Threadpool_chore@12@@Z");
    release_chore = find("?_Release_chore@details@Concurrency@@YAXPEAU_Threadpool_chore@12@@Z");
    thread_join = find("_Thrd_join");
    /* std::shared_mutex is linked statically, and calls these. */
    lock_shared = (void *)AcquireSRWLockShared;
    unlock_shared = (void *)ReleaseSRWLockShared;
    lock_exclusive = (void *)AcquireSRWLockExclusive;
    unlock_exclusive = (void *)ReleaseSRWLockExclusive;
    PLAY(mutex, hold_mutex);
    PLAY(shared, hold_shared);
    PLAY(condition, NULL);
    PLAY(future, NULL);
    PLAY(future_at_exit, NULL);
    REPEAT (8) {
        wait_async();
        wait_join();
    }
    GetModuleFileNameA(GetModuleHandleW(L"msvcp140.dll"), path, sizeof path);
    printf("%s\n", path);
}
