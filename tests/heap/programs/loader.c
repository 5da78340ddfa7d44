/* Loads, uses and unloads an instrumented plain.dll twice, and allocates while it is gone. */
#include <stdlib.h>
#include <windows.h>

static void *volatile kept;

int main(void)
{
    for (int i = 0; i < 2; i++) {
        HMODULE library = LoadLibraryA("plain.dll");
        void *(*make)(size_t) = (void *(*)(size_t))GetProcAddress(library, "plain_make");

        free(make(100));
        FreeLibrary(library);
        free(kept = malloc(1));
    }
    return 0;
}
