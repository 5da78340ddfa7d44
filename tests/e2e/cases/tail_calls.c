/* Ten million mutual musttail calls, which only fit in a constant stack, and ordinary tail calls.
 */
#include "case.h"

KEPT static int pong(int left);

KEPT static int ping(int left)
{
    TOUCH();
    __attribute__((musttail)) return pong(left - 1);
}

KEPT static int pong(int left)
{
    TOUCH();
    if (left == 1)
        return 42;
    __attribute__((musttail)) return ping(left - 1);
}

KEPT static int callee(int value)
{
    TOUCH();
    return value * 2;
}

KEPT static int caller(int value)
{
    return callee(value + 1);
}

/* A tail callee without hooks is part of its caller's time, and its callback is a child. */
HIDDEN static int hidden(int value)
{
    return callee(value) + 1;
}

KEPT static int to_hidden(int value)
{
    return hidden(value);
}

KEPT static int outer(int value)
{
    return caller(value + 1);
}

KEPT static int roomy(int value)
{
    volatile char room[40000];

    room[value] = 1;
    return callee(room[value]);
}

/* What ended at one level must not use up the room for tail callers at the next. */
KEPT static int nest(int left)
{
    int sum = caller(left);

    sum += left ? nest(left - 1) : 0;
    TOUCH();
    return sum;
}

int main(int argc, char **argv)
{
    (void)argv;
    printf("%d\n", ping(10000000));
    printf("%d\n", caller(argc));
    printf("%d\n", to_hidden(argc));
    printf("%d\n", roomy(argc));
    REPEAT (1000)
        outer(argc);
    printf("%d\n", nest(999 + argc));
    return 0;
}
