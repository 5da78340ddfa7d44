#include "base/base.h"

#include <stdarg.h>
#include <wchar.h>

static void *checked(void *memory)
{
    if (memory)
        return memory;
    (void)fputs("nxctl: error: out of memory\n", stderr);
    ExitProcess(EXIT_FAILURE);
}

void *allocate(size_t count, size_t item_size)
{
    return checked(calloc(count ? count : 1, item_size));
}

void *reallocate(void *memory, size_t count, size_t item_size)
{
    return checked(realloc(memory, (count ? count : 1) * item_size));
}

void *with_room(void *items, size_t count, size_t *capacity, size_t item_size)
{
    return count < *capacity ? items
                             : reallocate(items, *capacity = count + count / 2 + 16, item_size);
}

uint64_t clock_now(void)
{
    LARGE_INTEGER now;

    QueryPerformanceCounter(&now);
    return (uint64_t)now.QuadPart;
}

uint64_t clock_frequency(void)
{
    static _Atomic uint64_t frequency;
    LARGE_INTEGER value;

    if (!frequency && QueryPerformanceFrequency(&value))
        frequency = (uint64_t)value.QuadPart;
    return frequency;
}

uint64_t clock_ms(uint64_t milliseconds)
{
    return milliseconds * clock_frequency() / 1000;
}

uint64_t clock_us(uint64_t microseconds)
{
    return clock_ns(microseconds * 1000);
}

uint64_t clock_ns(uint64_t nanoseconds)
{
    enum { NS_PER_S = 1000000000 };

    return nanoseconds / NS_PER_S * clock_frequency() +
           nanoseconds % NS_PER_S * clock_frequency() / NS_PER_S;
}

void clock_sleep(uint64_t ticks)
{
    enum { STEPS_PER_S = 10000000 };

    NtDelayExecution(FALSE, &(LARGE_INTEGER){.QuadPart = -1 - (LONGLONG)(ticks * STEPS_PER_S /
                                                                         clock_frequency())});
}

uint64_t clock_of_filetime(uint64_t utc)
{
    enum { NS_PER_STEP = 100 };
    FILETIME today;

    GetSystemTimePreciseAsFileTime(&today);

    uint64_t now = clock_now(), age = filetime_value(today) - smaller(utc, filetime_value(today));
    return now - smaller(now, clock_ns(smaller(age, UINT64_MAX / NS_PER_STEP) * NS_PER_STEP));
}

void typical_add(uint64_t *typical, uint64_t value)
{
    enum { MEMORY = 16 };
    uint64_t least = clock_ms(1) / 10;

    *typical =
        ((MEMORY - 1) * *typical + smaller(value, MEMORY * larger(*typical, least)) + MEMORY / 2) /
        MEMORY;
}

object_name name_with_number(const char *prefix, uint64_t number)
{
    object_name name;

    (void)swprintf(name.text, ARRAYSIZE(name.text), L"%hs%llu", prefix, number);
    return name;
}

char *text_from_wide(const wchar_t *text)
{
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *utf8 = allocate((size_t)size, 1);

    WideCharToMultiByte(CP_UTF8, 0, text, -1, utf8, size, NULL, NULL);
    return utf8;
}

__attribute__((format(printf, 1, 0))) static char *format_text(const char *format,
                                                               va_list arguments)
{
    char *text = NULL;

    return checked(__mingw_vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

void text_print(FILE *stream, const char *format, ...)
{
    HANDLE handle = GetStdHandle(stream == stdout ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
    DWORD unused = 0;
    va_list arguments;

    va_start(arguments, format);
    char *text = format_text(format, arguments);
    va_end(arguments);
    if (GetConsoleMode(handle, &unused)) {
        int size = MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0);
        wchar_t *wide = allocate((size_t)size, sizeof *wide);

        if (MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, size))
            WriteConsoleW(handle, wide, (DWORD)size - 1, &unused, NULL);
        free(wide);
    } else {
        (void)fputs(text, stream);
        (void)fflush(stream);
    }
    free(text);
}

bool text_error(DWORD code, const char *format, ...)
{
    wchar_t wide[512] = L"";
    va_list arguments;

    va_start(arguments, format);
    char *text = format_text(format, arguments);
    va_end(arguments);

    DWORD length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL,
                                  code, 0, wide, ARRAYSIZE(wide), NULL);
    while (length && wcschr(L" .\r\n", wide[length - 1]))
        wide[--length] = 0;

    char *cause = text_from_wide(wide);
    if (code)
        text_print(stderr, "nxctl: error: %s: %s (error %lu)\n", text, cause, code);
    else
        text_print(stderr, "nxctl: error: %s\n", text);
    free(cause);
    free(text);
    return false;
}

size_t read_at(HANDLE file, uint64_t offset, void *out, size_t size)
{
    OVERLAPPED place = {.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
    DWORD got = 0;

    return file && offset <= INT64_MAX && ReadFile(file, out, (DWORD)size, &got, &place) ? got : 0;
}

static _Thread_local HANDLE process_with_file, memory_file;

bool read_memory(HANDLE process, uint64_t address, void *out, size_t size)
{
    return process == process_with_file
               ? read_at(memory_file, address, out, size) == size
               : ReadProcessMemory(process, (const void *)address, out, size, NULL);
}

void read_memory_through(HANDLE process, HANDLE file)
{
    process_with_file = process;
    memory_file = file;
}

wchar_t *process_path(HANDLE process)
{
    wchar_t *path = allocate(LONGEST_PATH, sizeof *path);
    DWORD length = LONGEST_PATH;

    if (!QueryFullProcessImageNameW(process, 0, path, &length))
        path[0] = 0;
    return reallocate(path, wcslen(path) + 1, sizeof *path);
}

uint64_t process_created(HANDLE process)
{
    FILETIME created, unused;

    return process && GetProcessTimes(process, &created, &unused, &unused, &unused)
               ? filetime_value(created)
               : 0;
}

wchar_t *path_for_system(const wchar_t *path)
{
    DWORD size = GetFullPathNameW(path, 0, NULL, NULL) + 1;
    wchar_t *full = allocate(size, sizeof *full);

    GetFullPathNameW(path, size, full, NULL);
    if (wcsncmp(full, L"\\\\?\\", 4) == 0 || wcsncmp(full, L"\\\\.\\", 4) == 0)
        return full;

    bool is_share = full[0] == L'\\';
    wchar_t *prefixed = allocate(size + 8, sizeof *prefixed);
    (void)swprintf(prefixed, size + 8, L"\\\\?\\%ls%ls", is_share ? L"UNC" : L"", full + is_share);
    free(full);
    return prefixed;
}

bool path_is_of_windows(const wchar_t *path)
{
    static const wchar_t temporary[] = L"\\Temp\\";
    wchar_t folder[MAX_PATH];
    UINT length = GetSystemWindowsDirectoryW(folder, ARRAYSIZE(folder));

    return length && length < ARRAYSIZE(folder) && _wcsnicmp(path, folder, length) == 0 &&
           path[length] == L'\\' && _wcsnicmp(path + length, temporary, wcslen(temporary)) != 0;
}
