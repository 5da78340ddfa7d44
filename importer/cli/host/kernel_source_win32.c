/* Windows gives its kernel's samples only to an administrator. */
#include "cli/host/kernel_source.h"

#include <stddef.h>

bool kernel_source_check(bool *sees_kernel, error_info *error)
{
    *sees_kernel = false;
    return error_set(error, "only Linux has the kernel source");
}

bool kernel_source_make(uint64_t hz, kernel_source **source, char **feed_path, error_info *error)
{
    bool unused;

    (void)hz;
    *source = NULL;
    *feed_path = NULL;
    return kernel_source_check(&unused, error);
}

bool kernel_source_start(kernel_source *source, error_info *error)
{
    bool unused;

    (void)source;
    return kernel_source_check(&unused, error);
}

void kernel_source_free(kernel_source *source)
{
    (void)source;
}
