/* For LD_PRELOAD: a file gets a hard link, as on Windows without Developer Mode.
 * lint-flags: --target=x86_64-linux-gnu */
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

int symlink(const char *target, const char *path)
{
    struct stat info;

    if (lstat(target, &info) == 0 && S_ISREG(info.st_mode))
        return link(target, path);
    return symlinkat(target, AT_FDCWD, path);
}
