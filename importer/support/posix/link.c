#include "support/link.h"

#include "support/platform.h"

#include <unistd.h>

bool link_make(const char *target, const char *path, error_info *error)
{
    return symlink(target, path) == 0 || error_errno(error, "cannot link %s to %s", path, target);
}

bool link_exists(const char *path)
{
    return platform_is_link(path);
}
