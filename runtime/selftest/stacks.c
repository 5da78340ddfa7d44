/* Ways to leave a function without returning: faults that are handled, longjmp and fibers.
 * lint-flags: -fms-extensions */
#include "cases.h"

#include <setjmp.h>

KEPT static void faulter(volatile int *place)
{
    *place = 1;
}

int handles_fault(void)
{
    int *forbidden = VirtualAlloc(NULL, 1, MEM_RESERVE, PAGE_NOACCESS);
    /* Through a pointer, or Clang concludes that the call cannot raise an exception. */
    void (*volatile call)(volatile int *) = faulter;

    for (int i = 0; i < 100; i++) {
        __try {
            call(forbidden);
        } __except (GetExceptionCode() == EXCEPTION_ACCESS_VIOLATION) {
            work(1);
        }
    }
    return 0;
}

static jmp_buf target;

KEPT static void jumper(void)
{
    longjmp(target, 1);
}

int jumps(void)
{
    for (volatile int i = 0; i < 100; i++) {
        if (setjmp(target))
            work(1);
        else
            jumper();
    }
    return 0;
}

KEPT static void yielder(void *fiber)
{
    SwitchToFiber(fiber);
    work(1);
}

static void WINAPI fiber_main(void *caller)
{
    for (;;)
        yielder(caller);
}

int fibers(void)
{
    void *self = ConvertThreadToFiber(NULL), *other = CreateFiber(0, fiber_main, self);

    require(self && other, "making a fiber");
    for (int i = 0; i <= 100; i++)
        SwitchToFiber(other);
    DeleteFiber(other);
    return 0;
}
