/* Arguments, variables and clocks on Windows. */
#include "support/system.h"

#include "support/memory.h"
#include "support/platform.h"
#include "support/win32/console.h"
#include "support/win32/wide.h"

#include <shellapi.h>
#include <wchar.h>

void program_start(const char *name, int *argc, char ***argv)
{
    static string_list arguments;
    int count = 0;
    wchar_t **words = CommandLineToArgvW(GetCommandLineW(), &count);

    error_set_program(name);
    console_prepare();
    if (!words)
        return;
    for (int i = 0; i < count; i++)
        strings_add_owned(&arguments, wide_to_utf8(words[i]));
    LocalFree((void *)words);
    *argc = count;
    *argv = arguments.items;
}

char *environment_get(const char *name)
{
    wchar_t *wide_name = wide_from_utf8(name);
    DWORD capacity = GetEnvironmentVariableW(wide_name, NULL, 0);
    wchar_t *wide = memory_alloc(capacity, sizeof *wide);

    GetEnvironmentVariableW(wide_name, wide, capacity);
    char *value = capacity ? wide_to_utf8(wide) : NULL;
    free(wide);
    free(wide_name);
    return value;
}

uint32_t process_own_id(void)
{
    return GetCurrentProcessId();
}

void platform_environment(string_list *settings)
{
    wchar_t *block = GetEnvironmentStringsW();

    for (const wchar_t *setting = block; setting && *setting; setting += wcslen(setting) + 1)
        strings_add_owned(settings, wide_to_utf8(setting));
    if (block)
        FreeEnvironmentStringsW(block);
}

uint64_t clock_monotonic_ns(void)
{
    LARGE_INTEGER now, rate;

    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&rate);
    return (uint64_t)(now.QuadPart / rate.QuadPart * 1000000000 +
                      now.QuadPart % rate.QuadPart * 1000000000 / rate.QuadPart);
}

int64_t clock_epoch_ms(void)
{
    FILETIME now;

    GetSystemTimeAsFileTime(&now);
    return wide_epoch_ns(now) / 1000000;
}
