/* Text and path conversion, and Windows' error texts. */
#include "support/win32/wide.h"

#include "support/memory.h"
#include "support/path.h"
#include "support/platform.h"
#include "support/utf8.h"

#include <string.h>
#include <wchar.h>

/* A folder must leave room for an 8.3 name below MAX_PATH, and SQLite adds suffixes. */
enum { LONGEST_PLAIN_PATH = MAX_PATH - 24, LONGEST_PATH = 32768 };

wchar_t *wide_from_utf8(const char *text)
{
    DWORD code = GetLastError();
    size_t capacity = strlen(text) + 1; /* no character has more units than bytes */
    wchar_t *wide = memory_alloc(capacity, sizeof *wide);

    MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, (int)capacity);
    SetLastError(code);
    return wide;
}

char *wide_to_utf8(const wchar_t *text)
{
    DWORD code = GetLastError();
    byte_buffer out = {0};

    utf8_append_converted(&out, text, wcslen(text) * sizeof *text, ENCODING_UTF16_LE);
    char *result = buffer_take(&out);
    SetLastError(code);
    return result;
}

static char *without_prefix(const char *path)
{
    if (text_starts_with_nocase(path, "\\\\?\\UNC\\"))
        return text_format("\\\\%s", path + 8);
    if (text_starts_with(path, "\\\\?\\") && path[4] && path[5] == ':')
        return text_copy(path + 4);
    return text_copy(path);
}

char *platform_full_path(const char *path)
{
    wchar_t *wide = wide_from_utf8(path), *full = memory_alloc(LONGEST_PATH, sizeof *full);
    DWORD length = GetFullPathNameW(wide, LONGEST_PATH, full, NULL);
    char *text = wide_to_utf8(length && length < LONGEST_PATH ? full : wide);
    char *plain = without_prefix(text);

    free(text);
    free(full);
    free(wide);
    return plain;
}

char *path_for_system(const char *path)
{
    char *full = platform_full_path(path);
    bool is_device = text_starts_with(full, "\\\\.\\") || text_starts_with(full, "\\\\?\\");

    if (strlen(full) <= LONGEST_PLAIN_PATH || is_device)
        return full;

    char *prefixed = text_starts_with(full, "\\\\") ? text_format("\\\\?\\UNC\\%s", full + 2)
                                                    : text_format("\\\\?\\%s", full);
    free(full);
    return prefixed;
}

wchar_t *wide_path(const char *path)
{
    DWORD code = GetLastError();
    char *full = path_for_system(path);
    wchar_t *wide = wide_from_utf8(full);

    free(full);
    SetLastError(code);
    return wide;
}

char *wide_to_path(const wchar_t *path)
{
    char *text = wide_to_utf8(path), *plain = without_prefix(text);
    char *normal = path_normalise(plain);

    free(plain);
    free(text);
    return normal;
}

char *wide_module_path(HMODULE module)
{
    wchar_t *wide = memory_alloc(LONGEST_PATH, sizeof *wide);
    char *path = GetModuleFileNameW(module, wide, LONGEST_PATH) ? wide_to_path(wide) : NULL;

    free(wide);
    return path;
}

bool wide_error(error_info *error, const char *action, const char *object)
{
    DWORD code = GetLastError();
    wchar_t wide[512];
    DWORD length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS |
                                      FORMAT_MESSAGE_MAX_WIDTH_MASK,
                                  NULL, code, 0, wide, COUNT_OF(wide), NULL);

    while (length && wcschr(L" .\r\n", wide[length - 1]))
        length--;
    wide[length] = L'\0';

    char *text = wide_to_utf8(wide);
    error_set(error, "%s %s: %s (Windows error %lu)", action, object, text, code);
    free(text);
    return false;
}

int64_t wide_epoch_ns(FILETIME time)
{
    const uint64_t ticks_before_1970 = UINT64_C(116444736000000000);
    uint64_t ticks = (uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime;

    return (int64_t)((ticks - ticks_before_1970) * 100);
}
