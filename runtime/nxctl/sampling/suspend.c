#include "sampling/suspend.h"

enum { CHANGE_SET_STATE = 1, STATE_SUSPEND = 0, STATE_RESUME = 1, THREAD_SUSPEND_COUNT = 35 };

typedef NTSTATUS NTAPI change_maker(HANDLE *, ACCESS_MASK, OBJECT_ATTRIBUTES *, HANDLE, ULONG64);
typedef NTSTATUS NTAPI changer(HANDLE, HANDLE, ULONG, void *, SIZE_T, ULONG64);

static void *system_call(const char *name)
{
    return (void *)GetProcAddress(GetModuleHandleW(L"ntdll.dll"), name);
}

HANDLE suspend_make_change(HANDLE thread)
{
    change_maker *make = (change_maker *)system_call("NtCreateThreadStateChange");
    HANDLE change = NULL;

    return make && NT_SUCCESS(make(&change, CHANGE_SET_STATE, NULL, thread, 0)) ? change : NULL;
}

bool suspend_change(HANDLE change, HANDLE thread, bool suspends)
{
    static changer *_Atomic known;
    changer *call = known ? known : (known = (changer *)system_call("NtChangeThreadState"));

    return call &&
           NT_SUCCESS(call(change, thread, suspends ? STATE_SUSPEND : STATE_RESUME, NULL, 0, 0));
}

DWORD suspend_count(HANDLE thread)
{
    DWORD count = 0;

    NtQueryInformationThread(thread, (THREADINFOCLASS)THREAD_SUSPEND_COUNT, &count, sizeof count,
                             NULL);
    return count;
}
