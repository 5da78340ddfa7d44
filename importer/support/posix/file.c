/* Files, folders and paths on POSIX. */
#include "support/file.h"

#include "support/link.h"
#include "support/memory.h"
#include "support/path.h"
#include "support/platform.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

struct file_lock {
    int descriptor;
};

bool file_stat(const char *path, file_info *info, error_info *error)
{
    struct stat status;

    *info = (file_info){0};
    if (stat(path, &status) != 0)
        return error_errno(error, "cannot open %s", path);
    *info = (file_info){
        .is_folder = S_ISDIR(status.st_mode),
        .is_regular = S_ISREG(status.st_mode),
        .size = (uint64_t)status.st_size,
        .modified_ns = status.st_mtim.tv_sec * INT64_C(1000000000) + status.st_mtim.tv_nsec,
        .index = status.st_ino,
    };
    return true;
}

bool file_is_same(const char *a, const char *b)
{
    struct stat first, second;

    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool file_open(const char *path, const char *mode, FILE **file, error_info *error)
{
    char not_inherited[8];

    snprintf(not_inherited, sizeof not_inherited, "%se", mode);
    *file = fopen(path, not_inherited);
    return *file || error_errno(error, "cannot open %s", path);
}

bool file_seek(FILE *file, uint64_t offset)
{
    return offset <= INT64_MAX && fseeko(file, (off_t)offset, SEEK_SET) == 0;
}

bool file_rename(const char *from, const char *to, error_info *error)
{
    return rename(from, to) == 0 || error_errno(error, "cannot write %s", to);
}

bool file_remove(const char *path)
{
    return remove(path) == 0;
}

bool file_lock_acquire(const char *path, bool wait, file_lock **lock, error_info *error)
{
    int descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);

    *lock = NULL;
    if (descriptor < 0)
        return error_errno(error, "cannot open %s", path);
    if (TEMP_FAILURE_RETRY(flock(descriptor, wait ? LOCK_EX : LOCK_EX | LOCK_NB)) != 0) {
        bool ok = errno == EWOULDBLOCK || error_errno(error, "cannot lock %s", path);

        close(descriptor);
        return ok;
    }
    *lock = memory_alloc(1, sizeof **lock);
    (*lock)->descriptor = descriptor;
    return true;
}

void file_lock_release(file_lock *lock)
{
    if (lock)
        close(lock->descriptor);
    free(lock);
}

char *path_resolve(const char *path)
{
    return realpath(path, NULL);
}

char *path_for_system(const char *path)
{
    return platform_full_path(path);
}

bool path_of_executable(char **path, error_info *error)
{
    *path = path_resolve("/proc/self/exe");
    return *path || error_errno(error, "cannot find this program's own file");
}

char *platform_full_path(const char *path)
{
    char *current = realpath(".", NULL);
    char *full = path_join(current ? current : "", path);

    free(current);
    return full;
}

bool platform_is_program(const char *path)
{
    struct stat status;

    return access(path, X_OK) == 0 && stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}

bool link_make(const char *target, const char *path, error_info *error)
{
    return symlink(target, path) == 0 || error_errno(error, "cannot link %s to %s", path, target);
}

bool link_exists(const char *path)
{
    struct stat status;

    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

char *platform_temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");

    return text_copy(folder && *folder ? folder : "/tmp");
}

bool platform_make_folder(const char *path, bool private_to_user, error_info *error)
{
    return mkdir(path, private_to_user ? 0700 : 0777) == 0 ||
           error_errno(error, "cannot make the folder %s", path);
}

bool platform_list_folder(const char *path, string_list *names, error_info *error)
{
    DIR *folder = opendir(path);

    if (!folder)
        return error_errno(error, "cannot list %s", path);
    for (const struct dirent *entry; errno = 0, (entry = readdir(folder));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            strings_add(names, entry->d_name);
    bool ok = errno == 0 || error_errno(error, "cannot list %s", path);
    closedir(folder);
    return ok;
}
