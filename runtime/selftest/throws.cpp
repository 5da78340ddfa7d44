/* C++ exceptions that pass a destructor on their way. */
#include "cases.h"

namespace
{

struct guard {
    ~guard()
    {
        work(1);
    }
};

} // namespace

extern "C" KEPT void thrower(int value)
{
    guard cleans_up;

    throw value;
}

int throws(void)
{
    int caught = 0;

    for (int i = 0; i < 100; i++) {
        try {
            thrower(1);
        } catch (int value) {
            caught += value;
        }
    }
    require(caught == 100, "catching");
    return 0;
}
