/* Zones in C++: left by an exception, begun in a handler, and begun by a destructor that one runs.
 */
#include "case.h"

LEAF(leaf)
LEAF(cleaned)

struct guard {
    guard() = default;
    guard(const guard &) = delete;
    guard &operator=(const guard &) = delete;
    __attribute__((always_inline)) ~guard()
    {
        NXP_ZONE("destructor");
        cleaned();
    }
};

KEPT static void thrower(int number)
{
    NXP_ZONE("thrown from");
    if (number % 2)
        throw number;
}

KEPT static void passes(int number)
{
    NXP_ZONE("thrown through");
    const guard guard;
    thrower(number);
}

KEPT static void catches(int number)
{
    NXP_ZONE("around try");
    try {
        NXP_ZONE("within try");
        passes(number);
    } catch (int) {
        NXP_ZONE("within catch");
        leaf();
    }
    leaf();
}

int main(int argc, char **)
{
    for (int number = 0; number < 4 * argc; number++)
        catches(number);
    return 0;
}
