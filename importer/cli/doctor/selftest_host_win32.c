/* The self-test of the tools' own files, on the volume of the temporary folder. */
#include "cli/doctor/selftest_cases.h"
#include "support/file.h"
#include "support/memory.h"
#include "support/path.h"
#include "support/win32/wide.h"
#include "support/worker.h"

#include <string.h>

enum { HOLD_MS = 300, FILE_COUNT = 40 };

static void close_later(void *file)
{
    Sleep(HOLD_MS);
    CloseHandle(file);
}

/* Makes the file, and keeps it open for a moment as another program would. Stopping `*holder` waits
 * for the end of that. */
static bool hold(const char *path, bool deletes, worker **holder, error_info *error)
{
    wchar_t *wide = wide_path(path);
    HANDLE file = CreateFileW(wide, deletes ? DELETE : GENERIC_READ,
                              FILE_SHARE_READ | FILE_SHARE_WRITE, NULL, CREATE_NEW, 0, NULL);
    FILE_DISPOSITION_INFO deletion = {TRUE};
    bool ok = (file != INVALID_HANDLE_VALUE &&
               (!deletes || SetFileInformationByHandle(file, FileDispositionInfo, &deletion,
                                                       sizeof deletion))) ||
              wide_error(error, "cannot hold", path);

    ok = ok && ((*holder = worker_start()) || error_set(error, "cannot start a thread"));
    if (ok)
        worker_give(*holder, close_later, file);
    else if (file != INVALID_HANDLE_VALUE)
        CloseHandle(file);
    free(wide);
    return ok;
}

static bool replaces_held_file(const char *folder, error_info *error)
{
    char *path = path_join(folder, "held");
    worker *holder = NULL;
    byte_buffer text = {0};
    bool ok = hold(path, false, &holder, error) && file_write(path, "new", 3, error) &&
              file_read(path, &text, error) &&
              (strcmp(buffer_text(&text), "new") == 0 || error_set(error, "%s is as it was", path));

    worker_stop(holder);
    buffer_free(&text);
    free(path);
    return ok;
}

static bool locks_deleted_file(const char *folder, error_info *error)
{
    char *path = path_join(folder, "lock");
    worker *holder = NULL;
    file_lock *lock = NULL;
    bool ok = hold(path, true, &holder, error) && file_lock_acquire(path, true, &lock, error);

    worker_stop(holder);
    ok = ok && (file_exists(path) || error_set(error, "the lock is on a file that is gone"));
    file_lock_release(lock);
    free(path);
    return ok;
}

static bool check_same(const char *a, const char *b, bool expected, error_info *error)
{
    return file_is_same(a, b) == expected ||
           error_set(error, "%s and %s are taken for %s", a, b, expected ? "two files" : "one");
}

/* FAT has no hard links. */
static bool check_link(const char *path, const char *link, error_info *error)
{
    wchar_t *wide = wide_path(path), *wide_link = wide_path(link);
    bool ok = !CreateHardLinkW(wide_link, wide, NULL) || check_same(path, link, true, error);

    free(wide_link);
    free(wide);
    return ok;
}

/* Each file is the first in a folder of its own: ReFS numbers files within their folder. */
static bool tells_files_apart(const char *folder, error_info *error)
{
    string_list paths = {0};
    bool ok = true;

    for (size_t i = 0; ok && i < FILE_COUNT; i++) {
        char *home = text_format("%s/%zu", folder, i);
        char *respelt = path_join(home, "FILE"), *link = path_join(home, "link");

        strings_add_owned(&paths, path_join(home, "file"));
        ok = folder_make(home, error) && file_write(paths.items[i], "", 0, error) &&
             check_same(paths.items[i], respelt, true, error) &&
             check_link(paths.items[i], link, error);
        for (size_t earlier = 0; ok && earlier < i; earlier++)
            ok = check_same(paths.items[earlier], paths.items[i], false, error);
        free(link);
        free(respelt);
        free(home);
    }
    strings_free(&paths);
    return ok;
}

const selftest_case selftest_host_cases[] = {
    {"files", "a file that a scanner briefly holds is replaced", "held",
     .check = replaces_held_file},
    {"files", "a lock waits for a file whose deletion is pending", "deleted",
     .check = locks_deleted_file},
    {"files", "two files are never taken for one, nor one for two", "ids",
     .check = tells_files_apart},
    {0},
};
