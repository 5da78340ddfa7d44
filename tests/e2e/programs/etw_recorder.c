/* Stands in for ETW, and prints what the runtime hands it as a JSON line for each call.
 *
 * ETW_SESSION says when a session enables the provider: `early`, `late` or `never`. ETW_LEVEL and
 * ETW_KEYWORDS are one digit each. The program then loads a plugin, makes a short call and a long
 * one, and ends the capture. On the clock `qpc` the long one takes five minutes. */
#include "case_clock.h"

#include <evntprov.h>

enum { HANDLE_VALUE = 0x4E58, DISABLE = 0, ENABLE = 1 };

static PENABLECALLBACK callback;
static void *callback_context;
static FARPROC(WINAPI *get_proc_address)(HMODULE, const char *);
static LONG rundowns, long_calls;
static char line[16384], *end = line; /* the runtime calls ETW under its lock */

HIDDEN static void put(const char *text)
{
    while (*text)
        *end++ = *text++;
}

HIDDEN static void put_bytes(const void *bytes, size_t size)
{
    put("\"");
    for (size_t i = 0; i < size; i++) {
        *end++ = "0123456789abcdef"[((const BYTE *)bytes)[i] >> 4];
        *end++ = "0123456789abcdef"[((const BYTE *)bytes)[i] & 15];
    }
    put("\",");
}

HIDDEN static void begin_line(const char *function, REGHANDLE handle)
{
    DWORD thread = GetCurrentThreadId();

    put("[\"");
    put(function);
    put("\",");
    put_bytes(&handle, sizeof handle);
    put_bytes(&thread, sizeof thread);
}

HIDDEN static ULONG end_line(void)
{
    DWORD written;

    end--;
    put("]\n");
    WriteFile(GetStdHandle(STD_OUTPUT_HANDLE), line, (DWORD)(end - line), &written, NULL);
    end = line;
    return ERROR_SUCCESS;
}

HIDDEN static char setting(const char *name)
{
    char value[8] = "0";

    GetEnvironmentVariableA(name, value, sizeof value);
    return value[0];
}

HIDDEN static void control(ULONG code)
{
    static const GUID no_source;

    callback(&no_source, code, (UCHAR)(setting("ETW_LEVEL") - '0'),
             (ULONGLONG)(setting("ETW_KEYWORDS") - '0'), 0, NULL, callback_context);
}

/* A session that is already there is announced before EventRegister returns. */
HIDDEN static ULONG WINAPI on_register(const GUID *provider, PENABLECALLBACK enable, void *context,
                                       REGHANDLE *handle)
{
    callback = enable;
    callback_context = context;
    if (setting("ETW_SESSION") == 'e')
        control(ENABLE);
    *handle = HANDLE_VALUE;
    begin_line("register", *handle);
    put_bytes(provider, sizeof *provider);
    return end_line();
}

HIDDEN static ULONG WINAPI on_set_information(REGHANDLE handle, int kind, void *data, ULONG size)
{
    begin_line("information", handle);
    put_bytes(&kind, sizeof kind);
    put_bytes(data, size);
    return end_line();
}

HIDDEN static ULONG WINAPI on_write(REGHANDLE handle, const EVENT_DESCRIPTOR *event,
                                    const GUID *activity, const GUID *related, ULONG count,
                                    EVENT_DATA_DESCRIPTOR *data)
{
    (void)activity;
    (void)related;
    begin_line("write", handle);
    put_bytes(event, sizeof *event);
    for (ULONG i = 0; i < count; i++) {
        put_bytes(&data[i].Reserved, sizeof data[i].Reserved);
        put_bytes((const void *)(ULONG_PTR)data[i].Ptr, data[i].Size);
    }
    end_line();
    if (event->Opcode == 3)
        count_up(&rundowns);
    if (event->Level == 5)
        count_up(&long_calls);
    return ERROR_SUCCESS;
}

HIDDEN static FARPROC WINAPI find_function(HMODULE module, const char *name)
{
    if (strcmp(name, "EventRegister") == 0)
        return (FARPROC)(void *)on_register;
    if (strcmp(name, "EventSetInformation") == 0)
        return (FARPROC)(void *)on_set_information;
    if (strcmp(name, "EventWriteTransfer") == 0)
        return (FARPROC)(void *)on_write;
    return get_proc_address(module, name);
}

HIDDEN static void patch_imports(void)
{
    get_proc_address = REAL(GetProcAddress);
    PATCH(GetProcAddress, find_function);
    patch_clock();
}

LEAF(quick)

KEPT static void slow(void)
{
    if (setting("NEXUS_PROFILE_CLOCK") == 'q')
        move_clock(300);
    else
        Sleep(30);
    TOUCH();
}

HIDDEN int main(int argc, char **argv)
{
    LARGE_INTEGER before, after, frequency;

    if (setting("ETW_SESSION") == 'l') {
        control(ENABLE);
        await_count(&rundowns, 2);
    }
    if (RUN_IS("disabled"))
        control(DISABLE);
    REQUIRE(FreeLibrary(LoadLibraryA("alpha.dll")));
    quick();
    QueryPerformanceCounter(&before);
    slow();
    QueryPerformanceCounter(&after);
    if (RUN_IS("await"))
        await_count(&long_calls, 1);
    nxp_snapshot();
    do {
        REQUIRE(nxp_start());
        quick();
        REQUIRE(nxp_stop());
    } while (RUN_IS("until_a_loss") && read_counters().lost_events == 0);
    QueryPerformanceFrequency(&frequency);
    printf("[\"facts\", %lu, %lld, %lld, %lld]\n", GetCurrentThreadId(), before.QuadPart,
           after.QuadPart, frequency.QuadPart);
    return 0;
}
