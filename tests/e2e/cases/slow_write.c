/* Loads and frees a DLL while the writer is in a write that does not return until it is cancelled.
 */
#include "case_imports.h"

static HANDLE silent_pipe;
static volatile BOOL disk_is_slow;
static LONG slow_writes;
/* Looked up first: a lookup takes the loader lock, whose holder here waits for the writer. */
static __typeof__(WriteFile) *real_write_file;

LEAF(leaf)

HIDDEN static BOOL WINAPI write_file(HANDLE file, const void *data, DWORD size, DWORD *written,
                                     OVERLAPPED *overlapped)
{
    char byte;

    if (disk_is_slow && size > 0 && !is_standard_error(file)) {
        count_up(&slow_writes);
        if (!ReadFile(silent_pipe, &byte, 1, written, NULL) &&
            GetLastError() == ERROR_OPERATION_ABORTED)
            return FALSE;
    }
    return real_write_file(file, data, size, written, overlapped);
}

HIDDEN static void patch_imports(void)
{
    real_write_file = REAL(WriteFile);
    PATCH(WriteFile, write_file);
}

HIDDEN static void await_slow_write(LONG count)
{
    REPEAT (1000)
        leaf();
#ifdef NXP_PROFILE
    await_count(&slow_writes, count);
#endif
    (void)count;
}

HIDDEN int main(void)
{
    HANDLE other_end;

    REQUIRE(CreatePipe(&silent_pipe, &other_end, NULL, 0));
    disk_is_slow = TRUE;
    await_slow_write(1);
    HMODULE alpha = LoadLibraryA("alpha");
    await_slow_write(2);
    REQUIRE(FreeLibrary(alpha));
    await_slow_write(3);
    disk_is_slow = FALSE;
    CloseHandle(other_end);
    return 0;
}
