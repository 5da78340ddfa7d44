/* An instrumented DLL. */
#include "cases.h"

KEPT static void leaf(void)
{
    TOUCH();
}

__declspec(dllexport) void plugin_work(int calls);

void plugin_work(int calls)
{
    while (calls-- > 0)
        leaf();
}
