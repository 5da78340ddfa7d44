/* Zones in C: nested, inlined, in loops and branches, and left by every kind of jump. */
#include "case.h"
#include "case_jump.h"

static jmp_buf target;
static volatile int three = 3;

LEAF(leaf)
LEAF(other_leaf)

__attribute__((always_inline)) static inline void inlined(void)
{
    NXP_ZONE("inlined");
    leaf();
}

KEPT static void nested(void)
{
    NXP_ZONE("outer");
    REPEAT (4) {
        NXP_ZONE("inner");
        inlined();
    }
    inlined();
    NXP_ZONE("rest");
    other_leaf();
}

/* The two branches differ in nothing but their zones, and each is left early too. */
KEPT static int branches(int choice)
{
    if (choice % 2) {
        NXP_ZONE("odd");
        if (choice > three)
            return 1;
        leaf();
    } else {
        NXP_ZONE("even");
        if (choice > three)
            goto done;
        leaf();
    }
done:
    other_leaf();
    return 0;
}

KEPT static void same_name(int depth)
{
    NXP_ZONE("again");
    if (depth > 1)
        same_name(depth - 1);
    TOUCH();
}

KEPT static void grows(int size)
{
    NXP_ZONE("before the array");
    {
        volatile char bytes[size];
        NXP_ZONE("after the array");
        bytes[0] = 0;
        leaf();
    }
    other_leaf();
}

HIDDEN static void without_hooks(void)
{
    NXP_ZONE("in a function without hooks");
    leaf();
}

KEPT static void jumps(void)
{
    NXP_ZONE("left by a jump");
    longjmp(target, 1);
}

KEPT static void lands(void)
{
    NXP_ZONE("around setjmp");
    if (setjmp(target) == 0) {
        NXP_ZONE("after setjmp");
        jumps();
    }
    leaf();
}

int main(void)
{
    nested();
    for (int choice = 0; choice < 2 * three; choice++)
        branches(choice);
    same_name(three);
    grows(100 * three);
    without_hooks();
    REPEAT (three)
        lands();
    return 0;
}
