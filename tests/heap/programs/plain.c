/* A DLL that is built without -profile. */
#include <stdlib.h>

__declspec(dllexport) void *plain_make(size_t size)
{
    return malloc(size);
}

__declspec(dllexport) void plain_drop(void *block)
{
    free(block);
}
