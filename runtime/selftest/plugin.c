/* An instrumented DLL. */
#include "cases.h"

KEPT static void leaf(void)
{
    TOUCH();
}

__declspec(dllexport) void plugin_work(int calls);

void plugin_work(int calls)
{
    while (calls-- > 0)
        leaf();
}

__declspec(dllexport) void plugin_sleep(void);

void plugin_sleep(void)
{
    Sleep(20);
    TOUCH();
}

BOOL WINAPI DllMain(HINSTANCE module, DWORD reason, void *reserved);

BOOL WINAPI DllMain(HINSTANCE module, DWORD reason, void *reserved)
{
    (void)module;
    (void)reserved;
    if (reason == DLL_PROCESS_ATTACH && GetEnvironmentVariableW(L"SELFTEST_RAISES", NULL, 0))
        RaiseException(0xE0000001, 0, 0, NULL);
    return TRUE;
}
