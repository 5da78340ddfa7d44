/* Clears the folder of its own trace, as a test runner or a cache does. */
#include <stdlib.h>
#include <windows.h>

int main(void)
{
    WIN32_FIND_DATAA found;

    return !SetCurrentDirectoryA(getenv("NEXUS_PROFILE_DIR")) ||
           FindFirstFileA("*.nxtrace", &found) == INVALID_HANDLE_VALUE ||
           !DeleteFileA(found.cFileName);
}
