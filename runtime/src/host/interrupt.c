#include "host/interrupt.h"

#include "hook/state.h"
#include "host/state.h"

void nxp_interrupt_init(void)
{
    nxp_interrupt *interrupt = &nxp_host_state->interrupt;

    interrupt->query_thread = nxp_system_function(L"ntdll.dll", "NtQueryInformationThread");
    interrupt->routines[0] = nxp_system_function(L"kernelbase.dll", "CtrlRoutine");
    interrupt->routines[1] = nxp_system_function(L"ntdll.dll", "__wine_ctrl_routine");
}

void nxp_interrupt_thread_starting(void)
{
    enum { START_ADDRESS = 9 }; /* ThreadQuerySetWin32StartAddress */
    nxp_interrupt *interrupt = &nxp_host_state->interrupt;
    const void *start = NULL;

    if (!nxp_hook_state->gate || !interrupt->query_thread)
        return;
    interrupt->query_thread(GetCurrentThread(), START_ADDRESS, (void *)&start, sizeof start, NULL);
    if (start && (start == interrupt->routines[0] || start == interrupt->routines[1]))
        interrupt->seen = true;
}
