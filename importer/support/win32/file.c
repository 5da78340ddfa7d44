/* Files, folders and paths on Windows, through the wide functions only. */
#include "support/file.h"

#include "support/link.h"
#include "support/memory.h"
#include "support/path.h"
#include "support/platform.h"
#include "support/win32/wide.h"

#include <string.h>
#include <wchar.h>

enum { SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };
enum { RETRY_MS = 20, MOST_RETRIES = 100 };

struct file_lock {
    HANDLE file;
};

static HANDLE open_handle(const char *path, DWORD access, DWORD disposition)
{
    wchar_t *wide = wide_path(path);
    /* The backup flag lets a folder be opened too. */
    HANDLE file =
        CreateFileW(wide, access, SHARE_ALL, NULL, disposition, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    DWORD code = GetLastError();

    free(wide);
    SetLastError(code);
    return file;
}

static DWORD attributes_of(const char *path)
{
    wchar_t *wide = wide_path(path);
    DWORD attributes = GetFileAttributesW(wide);

    free(wide);
    return attributes == INVALID_FILE_ATTRIBUTES ? 0 : attributes;
}

/* After a failure on `path`: pauses and returns true, if it is one that passes. Virus scanners and
 * indexers briefly hold each new file open, and a file whose deletion is pending denies access. */
static bool should_retry(const char *path, int *retries)
{
    DWORD code = GetLastError();
    bool may_pass = (code == ERROR_ACCESS_DENIED || code == ERROR_SHARING_VIOLATION ||
                     code == ERROR_DELETE_PENDING) &&
                    (*retries)++ < MOST_RETRIES &&
                    !(attributes_of(path) & FILE_ATTRIBUTE_DIRECTORY);

    if (may_pass)
        Sleep(RETRY_MS);
    SetLastError(code);
    return may_pass;
}

static uint64_t join_words(DWORD high, DWORD low)
{
    return (uint64_t)high << 32 | low;
}

bool file_stat(const char *path, file_info *info, error_info *error)
{
    HANDLE file = open_handle(path, 0, OPEN_EXISTING);
    BY_HANDLE_FILE_INFORMATION status;
    bool ok = true;

    *info = (file_info){0};
    if (file == INVALID_HANDLE_VALUE)
        return wide_error(error, "cannot open", path);
    if (GetFileType(file) != FILE_TYPE_DISK)
        goto done;
    if (!GetFileInformationByHandle(file, &status)) {
        ok = wide_error(error, "cannot open", path);
        goto done;
    }
    info->is_folder = status.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
    info->is_regular = !info->is_folder;
    info->size = join_words(status.nFileSizeHigh, status.nFileSizeLow);
    info->modified_ns = wide_epoch_ns(status.ftLastWriteTime);
    info->index = join_words(status.nFileIndexHigh, status.nFileIndexLow);
done:
    CloseHandle(file);
    return ok;
}

/* FAT and some shares have no such ids: they fail, or give all zeros or all ones. */
static bool read_id(HANDLE file, FILE_ID_INFO *id)
{
    const BYTE *bytes = id->FileId.Identifier;

    return GetFileInformationByHandleEx(file, FileIdInfo, id, sizeof *id) &&
           ((bytes[0] != 0 && bytes[0] != 0xff) ||
            memcmp(bytes, bytes + 1, sizeof id->FileId - 1) != 0);
}

static bool resolve_alike(const char *a, const char *b)
{
    char *first = path_resolve(a), *second = path_resolve(b);
    bool same = first && second && strcmp(first, second) == 0;

    free(second);
    free(first);
    return same;
}

/* An id is unique only in all its 128 bits, and only while its file is open. */
bool file_is_same(const char *a, const char *b)
{
    HANDLE first = open_handle(a, 0, OPEN_EXISTING), second = open_handle(b, 0, OPEN_EXISTING);
    FILE_ID_INFO ids[2];
    bool same = false;

    if (first != INVALID_HANDLE_VALUE && second != INVALID_HANDLE_VALUE)
        same = read_id(first, &ids[0]) && read_id(second, &ids[1])
                   ? memcmp(&ids[0], &ids[1], sizeof *ids) == 0
                   : resolve_alike(a, b);
    if (first != INVALID_HANDLE_VALUE)
        CloseHandle(first);
    if (second != INVALID_HANDLE_VALUE)
        CloseHandle(second);
    return same;
}

bool file_open(const char *path, const char *mode, FILE **file, error_info *error)
{
    const wchar_t not_inherited[] = {(wchar_t)mode[0], L'b', L'N', L'\0'};
    wchar_t *wide = wide_path(path);
    bool ok = (*file = _wfopen(wide, not_inherited)) || error_errno(error, "cannot open %s", path);

    free(wide);
    return ok;
}

bool file_seek(FILE *file, uint64_t offset)
{
    return offset <= INT64_MAX && _fseeki64(file, (int64_t)offset, SEEK_SET) == 0;
}

bool file_rename(const char *from, const char *to, error_info *error)
{
    wchar_t *source = wide_path(from), *target = wide_path(to);
    int retries = 0;
    bool ok;

    do
        ok = MoveFileExW(source, target, MOVEFILE_REPLACE_EXISTING);
    while (!ok && should_retry(to, &retries));
    ok = ok || wide_error(error, "cannot write", to);
    free(target);
    free(source);
    return ok;
}

bool file_remove(const char *path)
{
    wchar_t *wide = wide_path(path);
    bool ok = DeleteFileW(wide) || RemoveDirectoryW(wide);

    free(wide);
    return ok;
}

bool file_lock_acquire(const char *path, bool wait, file_lock **lock, error_info *error)
{
    HANDLE file;
    int retries = 0;
    DWORD flags = LOCKFILE_EXCLUSIVE_LOCK | (wait ? 0 : LOCKFILE_FAIL_IMMEDIATELY);
    /* Windows enforces its locks, so lock a byte that no file reaches. */
    OVERLAPPED place = {.OffsetHigh = INT32_MAX};

    *lock = NULL;
    do
        file = open_handle(path, GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS);
    while (file == INVALID_HANDLE_VALUE && should_retry(path, &retries));
    if (file == INVALID_HANDLE_VALUE)
        return wide_error(error, "cannot open", path);
    if (!LockFileEx(file, flags, 0, 1, 0, &place)) {
        bool ok = GetLastError() == ERROR_LOCK_VIOLATION || wide_error(error, "cannot lock", path);

        CloseHandle(file);
        return ok;
    }
    *lock = memory_alloc(1, sizeof **lock);
    (*lock)->file = file;
    return true;
}

void file_lock_release(file_lock *lock)
{
    OVERLAPPED place = {.OffsetHigh = INT32_MAX};

    if (!lock)
        return;
    UnlockFileEx(lock->file, 0, 1, 0, &place);
    CloseHandle(lock->file);
    free(lock);
}

static char *full_path(const char *path)
{
    wchar_t *wide = wide_path(path);
    char *full = wide_to_path(wide);

    free(wide);
    return full;
}

char *path_resolve(const char *path)
{
    HANDLE file = open_handle(path, 0, OPEN_EXISTING);

    if (file == INVALID_HANDLE_VALUE)
        return NULL;

    DWORD capacity = GetFinalPathNameByHandleW(file, NULL, 0, VOLUME_NAME_DOS) + 1;
    wchar_t *wide = memory_alloc(capacity, sizeof *wide);
    DWORD length = GetFinalPathNameByHandleW(file, wide, capacity, VOLUME_NAME_DOS);
    /* Some drivers, those of RAM disks among them, cannot answer. */
    char *resolved = length && length < capacity ? wide_to_path(wide) : full_path(path);

    free(wide);
    CloseHandle(file);
    return resolved;
}

bool path_of_executable(char **path, error_info *error)
{
    char *module = wide_module_path(NULL);

    *path = module ? path_resolve(module) : NULL;
    bool ok = *path || wide_error(error, "cannot find", "this program's own file");
    free(module);
    return ok;
}

bool platform_is_program(const char *path)
{
    file_info info;

    return file_stat(path, &info, IGNORE_ERROR) && info.is_regular;
}

bool link_exists(const char *path)
{
    return attributes_of(path) & FILE_ATTRIBUTE_REPARSE_POINT;
}

char *platform_temporary_folder(void)
{
    wchar_t folder[MAX_PATH + 2];
    DWORD length = GetTempPathW(COUNT_OF(folder), folder);

    return length && length < COUNT_OF(folder) ? wide_to_path(folder) : full_path(".");
}

/* A new folder takes its parent's permissions, and the temporary folder is the user's own. */
bool platform_make_folder(const char *path, bool private_to_user, error_info *error)
{
    wchar_t *wide = wide_path(path);
    bool ok = CreateDirectoryW(wide, NULL) || wide_error(error, "cannot make the folder", path);

    (void)private_to_user;
    free(wide);
    return ok;
}

bool platform_list_folder(const char *path, string_list *names, error_info *error)
{
    char *pattern = path_join(path, "*");
    wchar_t *wide = wide_path(pattern);
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(wide, &entry);

    for (bool more = search != INVALID_HANDLE_VALUE; more; more = FindNextFileW(search, &entry))
        if (wcscmp(entry.cFileName, L".") != 0 && wcscmp(entry.cFileName, L"..") != 0)
            strings_add_owned(names, wide_to_utf8(entry.cFileName));

    /* An empty drive has not even a "." to find. */
    DWORD expected = search == INVALID_HANDLE_VALUE ? ERROR_FILE_NOT_FOUND : ERROR_NO_MORE_FILES;
    bool ok = GetLastError() == expected || wide_error(error, "cannot list", path);
    if (search != INVALID_HANDLE_VALUE)
        FindClose(search);
    free(wide);
    free(pattern);
    return ok;
}
