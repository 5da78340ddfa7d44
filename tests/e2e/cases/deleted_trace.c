/* Clears its working folder, as a test runner or a cache does. */
#include "case_win32.h"

int main(int argc, char **argv)
{
    WIN32_FIND_DATAA found;

    if (FindFirstFileA("*.nxtrace", &found) != INVALID_HANDLE_VALUE)
        REQUIRE(RUN_IS("moved") ? MoveFileA(found.cFileName, "elsewhere")
                                : DeleteFileA(found.cFileName));
    if (RUN_IS("stopped"))
        nxp_stop();
    return 0;
}
