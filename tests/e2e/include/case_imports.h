/* Replaces kernel32 functions in this module's import table, and so for the runtime linked into it.
 *
 * The program defines patch_imports(), which runs before the runtime starts and before the C
 * library does. */
#ifndef CASE_IMPORTS_H
#define CASE_IMPORTS_H

#include "case_win32.h"

#ifdef __cplusplus
extern "C" IMAGE_DOS_HEADER __ImageBase;
#else
extern IMAGE_DOS_HEADER __ImageBase;
#endif

/* The system's own function, whatever the import table holds. */
#define REAL(name) ((__typeof__(name) *)real_function(#name))
#define PATCH(name, replacement) patch_import(#name, (void *)(replacement))

HIDDEN static void patch_imports(void);

HIDDEN static void *real_function(const char *name)
{
    return (void *)GetProcAddress(GetModuleHandleW(L"kernel32.dll"), name);
}

HIDDEN static void overwrite_slot(ULONGLONG *slot, void *replacement)
{
    DWORD protection;

    REAL(VirtualProtect)(slot, sizeof *slot, PAGE_READWRITE, &protection);
    *slot = (ULONGLONG)replacement;
    REAL(VirtualProtect)(slot, sizeof *slot, protection, &protection);
}

HIDDEN static void patch_import(const char *name, void *replacement)
{
    char *base = (char *)&__ImageBase;
    IMAGE_NT_HEADERS *headers = (IMAGE_NT_HEADERS *)(base + __ImageBase.e_lfanew);
    DWORD rva = headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;

    for (IMAGE_IMPORT_DESCRIPTOR *dll = (IMAGE_IMPORT_DESCRIPTOR *)(base + rva); dll->Name; dll++) {
        const ULONGLONG *lookup = (const ULONGLONG *)(base + dll->OriginalFirstThunk);

        for (int i = 0; lookup[i]; i++)
            if (!IMAGE_SNAP_BY_ORDINAL64(lookup[i]) &&
                strcmp(base + lookup[i] + sizeof(WORD), name) == 0)
                overwrite_slot((ULONGLONG *)(base + dll->FirstThunk) + i, replacement);
    }
}

HIDDEN static BOOL is_standard_error(HANDLE file)
{
    return file == GetStdHandle(STD_ERROR_HANDLE);
}

HIDDEN static void NTAPI before_the_runtime(void *module, DWORD reason, void *reserved)
{
    (void)module;
    (void)reserved;
    if (reason == DLL_PROCESS_ATTACH)
        patch_imports();
}

TLS_CALLBACK("AA", before_the_runtime);

#endif
