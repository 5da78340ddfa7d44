// Spends its time in libstdc++, which GCC built.
#include "enough.h"

#include <string>

extern "C" KEPT int compare_often(const std::string &text)
{
    int equal = 0;
    for (int i = 0; i < 5000000; i++)
        equal += text.compare("hello, world, again") == 0;
    return equal;
}

int main()
{
    int equal = 0;
    while (has_run_less_than(500))
        equal += compare_often("hello, world, agaim");
    return equal;
}
