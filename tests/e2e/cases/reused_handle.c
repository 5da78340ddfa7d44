/* Closes standard error, and gets the same handle back for something of its own. Then a Start
 * fails, of which the runtime wants to tell. */
#include "case_win32.h"

#include <fcntl.h>
#include <io.h>

HIDDEN static void provoke(HANDLE mine, HANDLE former)
{
    REQUIRE(mine == former);
    REQUIRE(!nxp_start());
}

HIDDEN static HANDLE create(const char *name)
{
    return CreateFileA(name, GENERIC_WRITE, FILE_SHARE_READ, NULL, CREATE_ALWAYS, 0, NULL);
}

/* Takes free handle values until the wanted one comes up, and returns it. */
HIDDEN static HANDLE duplicate_onto(HANDLE source, HANDLE wanted)
{
    HANDLE self = GetCurrentProcess(), copy = NULL;

    for (int tries = 0; tries < 100 && copy != wanted; tries++)
        REQUIRE(DuplicateHandle(self, source, self, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS));
    return copy;
}

HIDDEN int main(int argc, char **argv)
{
    HANDLE former = GetStdHandle(STD_ERROR_HANDLE), file = create("data.txt"), reader, writer;
    DWORD waiting = 0;

    REQUIRE(CreatePipe(&reader, &writer, NULL, 0));
    if (RUN_IS("file") || RUN_IS("pipe")) {
        CloseHandle(former);
        provoke(duplicate_onto(RUN_IS("file") ? file : writer, former), former);
    }
    if (RUN_IS("descriptor")) {
        _close(2);
        REQUIRE(_open_osfhandle((intptr_t)file, _O_WRONLY) == 2);
        provoke(GetStdHandle(STD_ERROR_HANDLE), file);
    }
    if (RUN_IS("redirected")) {
        SetStdHandle(STD_ERROR_HANDLE, file);
        provoke(GetStdHandle(STD_ERROR_HANDLE), file);
    }
    REQUIRE(GetFileSize(file, NULL) == 0);
    REQUIRE(PeekNamedPipe(reader, NULL, 0, NULL, &waiting, NULL) && waiting == 0);
    return 0;
}
