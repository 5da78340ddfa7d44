/* Its threads end one by one, with no ExitProcess, while the system refuses to list them. */
#include "case_imports.h"

static LONG refusals;

LEAF(leaf)

HIDDEN static HANDLE WINAPI list_threads(DWORD flags, DWORD process_id)
{
    HANDLE(WINAPI * real)(DWORD, DWORD) = real_function("CreateToolhelp32Snapshot");

    if (refusals-- <= 0)
        return real(flags, process_id);
    SetLastError(ERROR_ACCESS_DENIED);
    return INVALID_HANDLE_VALUE;
}

HIDDEN static void patch_imports(void)
{
    patch_import("CreateToolhelp32Snapshot", (void *)list_threads);
}

HIDDEN int main(int argc, char **argv)
{
    refusals = RUN_IS("for_a_while") ? 3 : MAXLONG;
    leaf();
    ExitThread(9);
}
