/* Uses a DLL that has no entry point. Windows tells such a DLL nothing at exit, where Wine calls
 * its TLS callbacks, so this takes them away unless the loader has an entry point for it by now. */
#include "case_imports.h"

#include <winternl.h>

HIDDEN static void patch_imports(void)
{
}

HIDDEN static void silence_as_windows_would(char *image)
{
    LIST_ENTRY *link = NtCurrentTeb()->ProcessEnvironmentBlock->Ldr->InMemoryOrderModuleList.Flink;
    IMAGE_NT_HEADERS *headers = (IMAGE_NT_HEADERS *)(image + ((IMAGE_DOS_HEADER *)image)->e_lfanew);
    DWORD rva = headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_TLS].VirtualAddress;

    REQUIRE(headers->OptionalHeader.AddressOfEntryPoint == 0);
    while (CONTAINING_RECORD(link, LDR_DATA_TABLE_ENTRY, InMemoryOrderLinks)->DllBase != image)
        link = link->Flink;
    if (GetEnvironmentVariableA("ALWAYS_SILENT", NULL, 0) ||
        !CONTAINING_RECORD(link, LDR_DATA_TABLE_ENTRY, InMemoryOrderLinks)->Reserved3[0])
        overwrite_slot((ULONGLONG *)((IMAGE_TLS_DIRECTORY *)(image + rva))->AddressOfCallBacks,
                       NULL);
}

int main(void)
{
    HMODULE library = LoadLibraryA("alpha");

    REQUIRE(library);
    ((void (*)(int, void *))(void (*)(void))GetProcAddress(library, "alpha_work"))(3, NULL);
    silence_as_windows_would((char *)library);
    return 0;
}
