/* On Windows a program's paths are the host's. */
#include "image/host_path.h"

#include "support/memory.h"

char *host_path_of(const char *win64_path)
{
    return text_copy(win64_path);
}
