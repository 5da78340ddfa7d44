/* A scene for each primitive of Win32, and for each cause that is no thread. Every call must give
 * the result and the last error that it gives without the profiler. */
#include "scene.h"

enum { ERROR_MARK = 12345 };

static CRITICAL_SECTION section;
static SRWLOCK lock;
static CONDITION_VARIABLE condition;
static volatile LONG flag;
static HANDLE event, manual, semaphore, mutex, port, pair[2], pipe_in, pipe_out, main_thread;
static PTP_WORK work;

#define KEEPS_ERROR(call) (SetLastError(ERROR_MARK), call, REQUIRE(GetLastError() == ERROR_MARK))
#define WAIT(handle) KEEPS_ERROR(REQUIRE(WaitForSingleObject(handle, INFINITE) == WAIT_OBJECT_0))

HIDDEN static void hold_section(void)
{
    EnterCriticalSection(&section);
    EnterCriticalSection(&section);
    LeaveCriticalSection(&section);
}

WAITER(section)
{
    KEEPS_ERROR(EnterCriticalSection(&section));
    REQUIRE(section.RecursionCount == 1);
    KEEPS_ERROR(LeaveCriticalSection(&section));
}

WAKER(section)
{
    KEEPS_ERROR(LeaveCriticalSection(&section));
}

HIDDEN static void hold_exclusive(void)
{
    AcquireSRWLockExclusive(&lock);
}

HIDDEN static void hold_shared(void)
{
    AcquireSRWLockShared(&lock);
}

WAITER(exclusive)
{
    KEEPS_ERROR(AcquireSRWLockExclusive(&lock));
    ReleaseSRWLockExclusive(&lock);
}

WAKER(exclusive)
{
    KEEPS_ERROR(ReleaseSRWLockShared(&lock));
}

WAITER(shared)
{
    KEEPS_ERROR(AcquireSRWLockShared(&lock));
    ReleaseSRWLockShared(&lock);
}

WAKER(shared)
{
    KEEPS_ERROR(ReleaseSRWLockExclusive(&lock));
}

/* The lock is released inside the wait for the condition. */
WAITER(sleeper)
{
    AcquireSRWLockExclusive(&lock);
    flag = TRUE;
    WakeConditionVariable(&condition);
    ReleaseSRWLockExclusive(&lock);
}

WAKER(sleeper)
{
    while (!flag)
        SleepConditionVariableSRW(&condition, &lock, INFINITE, 0);
    flag = FALSE;
    ReleaseSRWLockExclusive(&lock);
}

WAITER(condition)
{
    EnterCriticalSection(&section);
    while (!flag)
        REQUIRE(SleepConditionVariableCS(&condition, &section, INFINITE));
    flag = FALSE;
    LeaveCriticalSection(&section);
}

WAKER(condition)
{
    EnterCriticalSection(&section);
    flag = TRUE;
    LeaveCriticalSection(&section);
    KEEPS_ERROR(WakeAllConditionVariable(&condition));
}

WAITER(address)
{
    while (!flag)
        REQUIRE(WaitOnAddress(&flag, &(LONG){0}, sizeof flag, INFINITE));
    flag = FALSE;
}

WAKER(address)
{
    flag = TRUE;
    KEEPS_ERROR(WakeByAddressSingle((void *)&flag));
}

WAITER(event)
{
    WAIT(event);
}

WAKER(event)
{
    KEEPS_ERROR(REQUIRE(SetEvent(event)));
}

WAITER(manual)
{
    WAIT(manual);
    ResetEvent(manual);
}

WAKER(manual)
{
    REQUIRE(SetEvent(manual));
}

WAITER(semaphore)
{
    WAIT(semaphore);
}

WAKER(semaphore)
{
    LONG before = -1;

    REQUIRE(!ReleaseSemaphore(semaphore, 99, NULL) && GetLastError() == ERROR_TOO_MANY_POSTS);
    REQUIRE(ReleaseSemaphore(semaphore, 1, &before) && before == 0);
}

HIDDEN static void hold_mutex(void)
{
    WAIT(mutex);
}

WAITER(mutex)
{
    WAIT(mutex);
    REQUIRE(ReleaseMutex(mutex));
    REQUIRE(!ReleaseMutex(mutex) && GetLastError() == ERROR_NOT_OWNER);
}

WAKER(mutex)
{
    REQUIRE(ReleaseMutex(mutex));
}

WAITER(abandoned)
{
    REQUIRE(WaitForSingleObject(mutex, INFINITE) == WAIT_ABANDONED && ReleaseMutex(mutex));
}

WAKER(abandoned)
{
    TOUCH();
}

WAITER(any)
{
    REQUIRE(WaitForMultipleObjects(2, pair, FALSE, INFINITE) == WAIT_OBJECT_0 + 1);
}

WAKER(any)
{
    REQUIRE(SetEvent(pair[1]));
}

HIDDEN static void set_first(void)
{
    SetEvent(pair[1]);
}

WAITER(all)
{
    REQUIRE(WaitForMultipleObjectsEx(2, pair, TRUE, INFINITE, FALSE) == WAIT_OBJECT_0);
}

WAKER(all)
{
    REQUIRE(SetEvent(pair[0]));
}

WAITER(swap)
{
    REQUIRE(SignalObjectAndWait(pair[0], event, INFINITE, FALSE) == WAIT_OBJECT_0);
}

WAKER(swap)
{
    REQUIRE(SignalObjectAndWait(event, pair[0], INFINITE, FALSE) == WAIT_OBJECT_0);
}

WAITER(port)
{
    DWORD bytes = 0;
    ULONG_PTR key = 0;
    OVERLAPPED *overlapped = NULL;

    REQUIRE(GetQueuedCompletionStatus(port, &bytes, &key, &overlapped, INFINITE));
    REQUIRE(bytes == 1 && key == 2 && overlapped == (OVERLAPPED *)3);
}

WAKER(port)
{
    REQUIRE(PostQueuedCompletionStatus(port, 1, 2, (OVERLAPPED *)3));
}

WAITER(packets)
{
    OVERLAPPED_ENTRY entries[4];
    ULONG count = 0;

    REQUIRE(GetQueuedCompletionStatusEx(port, entries, 4, &count, INFINITE, FALSE) && count == 1);
}

WAKER(packets)
{
    REQUIRE(PostQueuedCompletionStatus(port, 0, 0, NULL));
}

/* A signal through another handle is not seen, and the earlier one must not be taken for it. */
HIDDEN static void set_and_reset(void)
{
    SetEvent(event);
    ResetEvent(event);
}

WAITER(unknown)
{
    WAIT(event);
}

WAKER(unknown)
{
    HANDLE other = NULL, self = GetCurrentProcess();

    REQUIRE(DuplicateHandle(self, event, self, &other, 0, FALSE, DUPLICATE_SAME_ACCESS));
    REQUIRE(SetEvent(other) && CloseHandle(other));
}

HIDDEN static void CALLBACK raise_flag(ULONG_PTR value)
{
    flag = (LONG)value;
}

WAITER(apc)
{
    REQUIRE(WaitForSingleObjectEx(event, INFINITE, TRUE) == WAIT_IO_COMPLETION && flag == 7);
    flag = FALSE;
}

WAKER(apc)
{
    REQUIRE(QueueUserAPC(raise_flag, main_thread, 7));
}

WAITER(message)
{
    MSG message;

    REQUIRE(MsgWaitForMultipleObjects(1, &event, FALSE, INFINITE, QS_POSTMESSAGE) == 1);
    REQUIRE(PeekMessageW(&message, NULL, 0, 0, PM_REMOVE));
}

WAKER(message)
{
    REQUIRE(PostThreadMessageW(GetThreadId(main_thread), WM_USER, 0, 0));
}

WAITER(read)
{
    char byte = 0;
    DWORD count = 0;

    REQUIRE(ReadFile(pipe_in, &byte, 1, &count, NULL) && count == 1 && byte == 'x');
}

WAKER(read)
{
    REQUIRE(WriteFile(pipe_out, "x", 1, &(DWORD){0}, NULL));
}

WAITER(overlapped)
{
    char byte = 0;
    OVERLAPPED overlapped = {.hEvent = manual};

    if (!ReadFile(pipe_in, &byte, 1, NULL, &overlapped)) {
        REQUIRE(GetLastError() == ERROR_IO_PENDING);
        WAIT(manual);
    }
    REQUIRE(byte == 'x');
}

WAKER(overlapped)
{
    REQUIRE(WriteFile(pipe_out, "x", 1, &(DWORD){0}, NULL));
}

WAITER(write)
{
    static char bytes[1 << 16];

    REQUIRE(WriteFile(pipe_out, bytes, sizeof bytes, &(DWORD){0}, NULL));
}

WAKER(write)
{
    static char bytes[1 << 16];

    for (DWORD left = sizeof bytes, count = 0; left; left -= count)
        REQUIRE(ReadFile(pipe_in, bytes, left, &count, NULL));
}

WAITER(timeouts)
{
    OVERLAPPED *overlapped = NULL;

    REQUIRE(WaitForSingleObject(semaphore, 3) == WAIT_TIMEOUT);
    REQUIRE(!WaitOnAddress(&flag, &(LONG){0}, sizeof flag, 3) && GetLastError() == ERROR_TIMEOUT);
    REQUIRE(!GetQueuedCompletionStatus(port, &(DWORD){0}, &(ULONG_PTR){0}, &overlapped, 3) &&
            GetLastError() == WAIT_TIMEOUT);
    KEEPS_ERROR(Sleep(3));
}

WAITER(nothing)
{
    REQUIRE(WaitForSingleObject(event, 0) == WAIT_TIMEOUT);
    REQUIRE(WaitForSingleObject((HANDLE)0x12340, 5) == WAIT_FAILED &&
            GetLastError() == ERROR_INVALID_HANDLE);
    Sleep(0);
    KEEPS_ERROR(EnterCriticalSection(&section));
    KEEPS_ERROR(LeaveCriticalSection(&section));
}

WAITER(timer)
{
    HANDLE timer = CreateWaitableTimerW(NULL, FALSE, NULL);

    REQUIRE(SetWaitableTimer(timer, &(LARGE_INTEGER){.QuadPart = -50000}, 0, NULL, NULL, FALSE));
    WAIT(timer);
    CloseHandle(timer);
}

WAITER(process)
{
    STARTUPINFOW start = {.cb = sizeof start};
    PROCESS_INFORMATION child;
    wchar_t command[] = L"cmd /c exit";

    REQUIRE(CreateProcessW(NULL, command, NULL, NULL, FALSE, 0, NULL, NULL, &start, &child));
    WAIT(child.hProcess);
}

KEPT static DWORD WINAPI joined(void *unused)
{
    (void)unused;
    nxp_set_thread_name("joined");
    linger();
    return 0;
}

WAITER(join)
{
    HANDLE thread = CreateThread(NULL, 0, joined, NULL, 0, NULL);

    WAIT(thread);
    CloseHandle(thread);
}

KEPT static void CALLBACK pool_work(PTP_CALLBACK_INSTANCE instance, void *context, PTP_WORK own)
{
    REQUIRE(instance && context == &work && own == work);
    linger();
    TOUCH();
}

KEPT static void CALLBACK pool_simple(PTP_CALLBACK_INSTANCE instance, void *done)
{
    REQUIRE(instance && SetEvent(done));
}

KEPT static DWORD WINAPI pool_item(void *done)
{
    REQUIRE(SetEvent(done));
    return 0;
}

KEPT static void use_pool(void)
{
    linger();
    SubmitThreadpoolWork(work);
    WaitForThreadpoolWorkCallbacks(work, FALSE);
    linger();
    REQUIRE(TrySubmitThreadpoolCallback(pool_simple, event, NULL));
    WAIT(event);
    linger();
    REQUIRE(QueueUserWorkItem(pool_item, event, WT_EXECUTEDEFAULT));
    WAIT(event);
}

HIDDEN static void play_pipes(void)
{
    const wchar_t *name = L"\\\\.\\pipe\\nxprof-primitives";

    REQUIRE(CreatePipe(&pipe_in, &pipe_out, NULL, 4096));
    PLAY(read, NULL);
    PLAY(write, NULL);
    pipe_in = CreateNamedPipeW(name, PIPE_ACCESS_INBOUND | FILE_FLAG_OVERLAPPED, 0, 1, 0, 0, 0, 0);
    pipe_out = CreateFileW(name, GENERIC_WRITE, 0, NULL, OPEN_EXISTING, 0, NULL);
    PLAY(overlapped, NULL);
}

int main(void)
{
    InitializeCriticalSection(&section);
    event = CreateEventW(NULL, FALSE, FALSE, NULL);
    manual = CreateEventW(NULL, TRUE, FALSE, NULL);
    pair[0] = CreateEventW(NULL, FALSE, FALSE, NULL);
    pair[1] = CreateEventW(NULL, FALSE, FALSE, NULL);
    semaphore = CreateSemaphoreW(NULL, 0, 9, NULL);
    mutex = CreateMutexW(NULL, FALSE, NULL);
    port = CreateIoCompletionPort(INVALID_HANDLE_VALUE, NULL, 0, 0);
    main_thread = OpenThread(THREAD_ALL_ACCESS, FALSE, GetCurrentThreadId());
    work = CreateThreadpoolWork(pool_work, &work, NULL);
    PeekMessageW(&(MSG){0}, NULL, 0, 0, PM_NOREMOVE);

    PLAY(section, hold_section);
    PLAY(exclusive, hold_shared);
    PLAY(shared, hold_exclusive);
    PLAY(sleeper, hold_exclusive);
    PLAY(condition, NULL);
    PLAY(address, NULL);
    PLAY(event, NULL);
    PLAY(manual, NULL);
    PLAY(semaphore, NULL);
    PLAY(mutex, hold_mutex);
    PLAY(abandoned, hold_mutex);
    PLAY(any, NULL);
    PLAY(all, set_first);
    PLAY(swap, NULL);
    PLAY(port, NULL);
    PLAY(packets, NULL);
    PLAY(unknown, set_and_reset);
    PLAY(apc, NULL);
    PLAY(message, NULL);
    play_pipes();
    wait_nothing();
    REPEAT (3) /* a child can end before the wait begins */
        wait_process();
    REPEAT (8) {
        wait_timeouts();
        wait_timer();
        wait_join();
        use_pool();
    }
    printf("done\n");
}
