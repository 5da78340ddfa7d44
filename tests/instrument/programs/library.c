/* A DLL with thread-local data, a TLS callback, and work to do as it goes. */
#include "case.h"

#include <windows.h>

static _Thread_local int calls = 40;

LEAF(on_attach)
LEAF(on_detach)

static void NTAPI on_notice(void *image, DWORD reason, void *reserved)
{
    (void)image;
    (void)reserved;
    if (reason == DLL_PROCESS_ATTACH)
        on_attach();
    TOUCH();
}

__attribute__((section(".CRT$XLB"), used)) static const PIMAGE_TLS_CALLBACK notice = on_notice;

BOOL WINAPI DllMain(HINSTANCE image, DWORD reason, void *reserved)
{
    (void)image;
    (void)reserved;
    if (reason == DLL_PROCESS_DETACH)
        on_detach();
    return TRUE;
}

__declspec(dllexport) int library_work(int number)
{
    return number * ++calls;
}
