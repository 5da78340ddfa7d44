/* A DLL calls into the program before the program's TLS callbacks have run. */
#include "case.h"

__declspec(dllimport) void keep_loaded(void);

LEAF(leaf)

__declspec(dllexport) KEPT void enrol(void)
{
    leaf();
    TOUCH();
}

int main(void)
{
    keep_loaded();
    enrol();
    return 0;
}
