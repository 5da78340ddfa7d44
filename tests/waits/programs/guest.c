/* A DLL for meddler.c. It is linked so that WaitOnAddress is a delay import. */
#include "case.h"

#include <windows.h>

__declspec(dllexport) void visit(void);

void visit(void)
{
    static LONG never;

    REQUIRE(!WaitOnAddress(&never, &(LONG){0}, sizeof never, 5));
}
