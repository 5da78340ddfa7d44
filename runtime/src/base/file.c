#include "base/file.h"

#include "base/state.h"
#include "base/text.h"

/* Writes the folder in the \\?\ form, which has no length limit. Returns the length. */
static size_t put_directory(wchar_t *path, const wchar_t *directory)
{
    bool network = directory[0] == L'\\' && directory[1] == L'\\';
    size_t length = 0;

    if (!network) {
        length = nxp_widen(path, NXP_PATH_LENGTH, "\\\\?\\");
    } else if ((directory[2] != L'?' && directory[2] != L'.') || directory[3] != L'\\') {
        length = nxp_widen(path, NXP_PATH_LENGTH, "\\\\?\\UNC");
        directory++;
    }
    while (*directory)
        path[length++] = *directory++;
    return length;
}

const wchar_t *nxp_file_shown_path(const wchar_t *path)
{
    return path[5] == L':' ? path + 4 : path;
}

const char *nxp_file_error_text(DWORD error)
{
    switch (error) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
        return "the folder does not exist";
    case ERROR_ACCESS_DENIED:
    case ERROR_WRITE_PROTECT:
        return "the folder is not writable";
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return "the disk is full";
    case ERROR_INVALID_NAME:
        return "the name is not valid";
    default:
        return "the system refused";
    }
}

static void make_path(wchar_t *path, uint64_t number)
{
    size_t length = put_directory(path, nxp_base_state->settings.directory);
    char name[80];

    nxp_format(name, sizeof name, "nexus-profile-%lu-%llu.nxtrace", GetCurrentProcessId(), number);
    nxp_widen(path + length, NXP_PATH_LENGTH - length, name);
}

void nxp_file_delete(uint64_t number, wchar_t *path)
{
    make_path(path, number);
    DeleteFileW(path);
}

static HANDLE open_for_writing(const wchar_t *path, DWORD disposition)
{
    HANDLE file =
        CreateFileW(path, GENERIC_WRITE | FILE_READ_ATTRIBUTES, FILE_SHARE_READ | FILE_SHARE_DELETE,
                    NULL, disposition, FILE_ATTRIBUTE_NORMAL, NULL);

    return file == INVALID_HANDLE_VALUE ? NULL : file;
}

HANDLE nxp_file_reopen(uint64_t number, wchar_t *path)
{
    make_path(path, number);
    return open_for_writing(path, OPEN_EXISTING);
}

bool nxp_file_is_deleted(HANDLE file)
{
    FILE_STANDARD_INFO info;

    return GetFileInformationByHandleEx(file, FileStandardInfo, &info, sizeof info) &&
           info.DeletePending;
}

bool nxp_file_exists(const wchar_t *path)
{
    return GetFileAttributesW(path) != INVALID_FILE_ATTRIBUTES;
}

void nxp_file_keep(void)
{
    nxp_base_state->unfinished_file = 0;
}

HANDLE nxp_file_create(uint64_t *counter, wchar_t *path)
{
    for (uint64_t number = *counter + 1;; number++) {
        make_path(path, number);
        if (nxp_file_exists(path))
            continue;
        nxp_base_state->unfinished_file = number;
        HANDLE file = open_for_writing(path, CREATE_NEW);
        if (file) {
            *counter = number;
            return file;
        }
        DWORD error = GetLastError();
        nxp_file_keep();
        if (error != ERROR_FILE_EXISTS && error != ERROR_ALREADY_EXISTS) {
            nxp_say("error: cannot create %ls: %s (error %lu), so nothing is captured; set "
                    "NEXUS_PROFILE_DIR to a writable folder",
                    nxp_file_shown_path(path), nxp_file_error_text(error), error);
            return NULL;
        }
    }
}

bool nxp_file_write(HANDLE file, uint64_t offset, const uint8_t *bytes, size_t size)
{
    while (size > 0) {
        OVERLAPPED place = {.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
        DWORD written = 0;

        if (!WriteFile(file, bytes, (DWORD)size, &written, &place))
            return false;
        if (written == 0) {
            SetLastError(ERROR_DISK_FULL);
            return false;
        }
        offset += written;
        bytes += written;
        size -= written;
    }
    return true;
}

void nxp_file_cut(HANDLE file, uint64_t size)
{
    FILE_END_OF_FILE_INFO end = {.EndOfFile.QuadPart = (LONGLONG)size};

    SetFileInformationByHandle(file, FileEndOfFileInfo, &end, sizeof end);
}
