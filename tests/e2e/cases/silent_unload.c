/* An instrumented DLL is unmapped, and none of its code hears of it. Windows does that when an
 * exception escapes the DLL's start-up. Wine does not, so this takes the DLL's callbacks away. */
#include "case_imports.h"
#include "case_threads.h"

HIDDEN static void patch_imports(void)
{
}

HIDDEN static void deafen(HMODULE module)
{
    const char *base = (const char *)module;
    const IMAGE_NT_HEADERS *headers = (const void *)(base + ((IMAGE_DOS_HEADER *)module)->e_lfanew);
    const IMAGE_DATA_DIRECTORY *directories = headers->OptionalHeader.DataDirectory;
    const IMAGE_TLS_DIRECTORY *tls =
        (const void *)(base + directories[IMAGE_DIRECTORY_ENTRY_TLS].VirtualAddress);

    if (directories[IMAGE_DIRECTORY_ENTRY_TLS].Size)
        overwrite_slot((ULONGLONG *)tls->AddressOfCallBacks, NULL);
}

HIDDEN static HMODULE load_and_work(const char *name, const char *function)
{
    HMODULE module = LoadLibraryA(name);

    REQUIRE(module);
    ((void (*)(int, void *))(void *)GetProcAddress(module, function))(3, NULL);
    return module;
}

HIDDEN int main(int argc, char **argv)
{
    int threads = count_threads();
    HMODULE alpha = load_and_work("alpha", "alpha_work");

    if (RUN_IS("beside_another"))
        load_and_work("beta", "beta_work");
    deafen(alpha);
    REQUIRE(FreeLibrary(alpha) && !GetModuleHandleA("alpha"));
    if (RUN_IS("alone"))
        await_threads(threads);
    return 0;
}
