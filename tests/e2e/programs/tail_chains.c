/* Chains of ordinary tail calls, none of which fits in the stack unless the calls are jumps. */
#include "case.h"
#include "case_win32.h"

enum { STEPS = 100000, DEPTH = 5000, LARGE = 70000, MEGABYTE = 1 << 20 };

typedef long step(long left, long sum);

static char *highest, *lowest;

HIDDEN static void note_stack(void)
{
    char *here = __builtin_frame_address(0);

    highest = here > highest ? here : highest;
    lowest = !lowest || here < lowest ? here : lowest;
}

/* `most` is what the plain build needs, and what the profiler may add. */
HIDDEN static void report(const char *name, long result, long most)
{
    printf("%s %ld %s\n", name, result, highest - lowest <= most ? "fits" : "grows");
    highest = lowest = 0;
}

/* Indirect, with a return that two paths share. */
static step add, twice;
static step *volatile steps[] = {add, twice};

static long add(long left, long sum)
{
    note_stack();
    return left ? steps[left & 1](left - 1, sum + 1) : sum;
}

static long twice(long left, long sum)
{
    return left ? steps[left & 1](left - 1, sum + 2) : sum;
}

/* Direct, without a result, and through code that has no hooks. */
static long ticks;
KEPT static void tick(long left);

HIDDEN static void relay(long left)
{
    tick(left);
}

KEPT static void tock(long left)
{
    if (left)
        relay(left - 1);
}

KEPT static void tick(long left)
{
    note_stack();
    ticks++;
    tock(left);
}

/* A result that changes its type on the way, and arguments in vector registers and in the stack. */
KEPT int narrow(long left, double a, double b, long c, long d, long e);

KEPT long long wide(long left, double a, double b, long c, long d, long e)
{
    static long long (*volatile self)(long, double, double, long, long, long) = wide;

    note_stack();
    return left ? self(left - 1, b, a + 1, c + d, d, e) : (long long)(a - b) + c + e;
}

KEPT int narrow(long left, double a, double b, long c, long d, long e)
{
    return (int)wide(left, a, b, c, d, e);
}

/* Sixteen of these frames are already too many for a stack of one or two megabytes. */
static step large;
static step *volatile to_large = large;

static long large(long left, long sum)
{
    volatile char room[LARGE];

    room[left % LARGE] = 1;
    note_stack();
    return left ? to_large(left - 1, sum + room[left % LARGE]) : sum;
}

/* Recursion in which every other call is a tail call, so that no chain is long. */
KEPT static long descend(long left);

KEPT static long pass_on(long left)
{
    volatile char room[500];

    room[left % 500] = 1;
    return descend(left - room[left % 500]);
}

KEPT static long descend(long left)
{
    long below = left ? pass_on(left) : 0;

    note_stack();
    return below + 1;
}

/* Two fibers, each of which gives way to the other at every step of its chain. */
static void *fibers[2];
static step yielding;
static step *volatile to_yielding = yielding;

KEPT static long yielding(long left, long which)
{
    if (which)
        note_stack();
    SwitchToFiber(fibers[!which]);
    return left ? to_yielding(left - 1, which) : which;
}

HIDDEN static void second_fiber(void *unused)
{
    (void)unused;
    yielding(DEPTH - 1, 1);
    SwitchToFiber(fibers[0]);
}

int main(void)
{
    report("indirect", steps[0](STEPS, 0), 2000);
    tick(STEPS);
    report("relayed", ticks, 2000);
    report("arguments", narrow(STEPS, 0.5, 8, 1, 2, 3), 3000);
    report("large", to_large(STEPS, 0), 2 * MEGABYTE / 16);
    report("recursive", descend(DEPTH), DEPTH * 64 + 2 * MEGABYTE / 16);
    fibers[0] = ConvertThreadToFiber(0);
    fibers[1] = CreateFiber(0, second_fiber, 0);
    report("fibers", yielding(DEPTH, 0), 17000);
    return 0;
}
