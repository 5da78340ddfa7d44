/* Loads two DLLs in turn, at one address. With NAME, it is such a DLL. */
#include "case_win32.h"

#ifdef NAME
KEPT static void NAME(void)
{
    HeapFree(GetProcessHeap(), 0, HeapAlloc(GetProcessHeap(), 0, 8));
    TOUCH();
}

__declspec(dllexport) void work(void)
{
    NAME();
    TOUCH();
}
#else
int main(int argc, char **argv)
{
    HMODULE first = NULL;

#pragma nounroll
    for (int i = 1; i < argc; i++) {
        HMODULE module = LoadLibraryA(argv[i]);

        first = first ? first : module;
        REQUIRE(module && module == first);
        ((void (*)(void))(void *)GetProcAddress(module, "work"))();
        FreeLibrary(module);
    }
    return 0;
}
#endif
