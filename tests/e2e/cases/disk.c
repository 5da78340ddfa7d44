/* A disk that refuses the trace, fills up or stalls, under a program that makes a million calls. */
#include "case_imports.h"

enum { CALLS = 1000000, DISK_BYTES = 300000 };

static volatile BOOL disk_is_small, disk_is_stalled;
static volatile DWORD thread_that_ends_stall;

LEAF(leaf)
LEAF(afterwards)

HIDDEN static HANDLE WINAPI refuse_creation(void)
{
    SetLastError(ERROR_ACCESS_DENIED);
    return INVALID_HANDLE_VALUE;
}

HIDDEN static ULONGLONG write_offset(HANDLE file, const OVERLAPPED *overlapped)
{
    LARGE_INTEGER zero = {0}, offset;

    if (overlapped)
        return (ULONGLONG)overlapped->OffsetHigh << 32 | overlapped->Offset;
    SetFilePointerEx(file, zero, &offset, FILE_CURRENT);
    return (ULONGLONG)offset.QuadPart;
}

/* A full disk takes what still fits. */
HIDDEN static BOOL WINAPI write_file(HANDLE file, const void *data, DWORD size, DWORD *written,
                                     OVERLAPPED *overlapped)
{
    if (is_standard_error(file))
        return REAL(WriteFile)(file, data, size, written, overlapped);
    while (disk_is_stalled)
        Sleep(1);
    ULONGLONG offset = write_offset(file, overlapped);
    if (!disk_is_small || offset + size <= DISK_BYTES)
        return REAL(WriteFile)(file, data, size, written, overlapped);
    REAL(WriteFile)(file, data, (DWORD)(DISK_BYTES - offset), written, overlapped);
    SetLastError(ERROR_DISK_FULL);
    return FALSE;
}

/* A thread that finds its buffer full waits on an event. Each wait that times out lengthens its
 * stall, and the disk recovers once that is long enough to show. */
HIDDEN static DWORD WINAPI wait_for_object(HANDLE object, DWORD timeout_ms)
{
    static DWORD waited_ms;
    DWORD result = REAL(WaitForSingleObject)(object, timeout_ms);

    if (result == WAIT_TIMEOUT && GetCurrentThreadId() == thread_that_ends_stall &&
        (waited_ms += timeout_ms) >= 200)
        disk_is_stalled = FALSE;
    return result;
}

HIDDEN static void patch_imports(void)
{
    PATCH(WriteFile, write_file);
    PATCH(WaitForSingleObject, wait_for_object);
    if (GetEnvironmentVariableA("READ_ONLY", NULL, 0))
        PATCH(CreateFileW, refuse_creation);
}

KEPT static void work(void)
{
    for (int call = 1; call <= CALLS; call++) {
        leaf();
        if (disk_is_small && call == 1000)
            nxp_flush(); /* or the first write could already be the one that fails */
    }
}

HIDDEN int main(int argc, char **argv)
{
    if (RUN_IS("missing_folder") || RUN_IS("read_only_folder"))
        REQUIRE(nxp_start() == 0);
    disk_is_small = RUN_IS("full");
    disk_is_stalled = RUN_IS("long_stall") || RUN_IS("short_stall");
    if (RUN_IS("short_stall"))
        thread_that_ends_stall = GetCurrentThreadId();
    work();
    disk_is_stalled = FALSE;
    nxp_flush();
    afterwards();
    return 0;
}
