/* Makes links on Windows. */
#include "support/link.h"

#include "support/buffer.h"
#include "support/file.h"
#include "support/memory.h"
#include "support/win32/wide.h"

#include <string.h>
#include <winioctl.h>

/* The data is a REPARSE_DATA_BUFFER: the name that the system follows, and an empty one to show. */
static bool make_junction(const char *target, const wchar_t *path)
{
    char *name = text_format("\\??\\%s", target);
    byte_buffer data = {0};
    DWORD ignored = 0;

    for (char *slash; (slash = strchr(name, '/'));)
        *slash = '\\';

    wchar_t *wide = wide_from_utf8(name);
    WORD size = (WORD)(wcslen(wide) * sizeof *wide);
    HANDLE folder =
        CreateDirectoryW(path, NULL)
            ? CreateFileW(path, GENERIC_WRITE, 0, NULL, OPEN_EXISTING,
                          FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT, NULL)
            : INVALID_HANDLE_VALUE;

    buffer_append(&data, &(DWORD){IO_REPARSE_TAG_MOUNT_POINT}, sizeof(DWORD));
    buffer_append(&data, (WORD[]){(WORD)(size + 12), 0, 0, size, (WORD)(size + 2), 0}, 12);
    buffer_append(&data, wide, size);
    buffer_append(&data, L"\0", 2 * sizeof *wide);

    bool ok = folder != INVALID_HANDLE_VALUE &&
              DeviceIoControl(folder, FSCTL_SET_REPARSE_POINT, data.data, (DWORD)data.size, NULL, 0,
                              &ignored, NULL);
    DWORD last_error = GetLastError();

    if (folder != INVALID_HANDLE_VALUE)
        CloseHandle(folder);
    if (!ok)
        RemoveDirectoryW(path);
    buffer_free(&data);
    free(wide);
    free(name);
    SetLastError(last_error);
    return ok;
}

bool link_make(const char *target, const char *path, error_info *error)
{
    enum { WITHOUT_PRIVILEGE = 2 };
    wchar_t *wide_target = wide_path(target), *wide = wide_path(path);
    bool is_folder = file_is_folder(target);
    DWORD flags = WITHOUT_PRIVILEGE | (is_folder ? SYMBOLIC_LINK_FLAG_DIRECTORY : 0);
    bool ok =
        (CreateSymbolicLinkW(wide, wide_target, flags) && file_exists(path)) ||
        (is_folder ? make_junction(target, wide) : CreateHardLinkW(wide, wide_target, NULL)) ||
        wide_error(error, "cannot link to", target);

    free(wide);
    free(wide_target);
    return ok;
}
