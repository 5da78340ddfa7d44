/* Works on fibers that switch.S switches. */
#include "enough.h"

#include <stdlib.h>

enum { FIBERS = 3, STACK_SIZE = 1 << 17 };

void switch_stack(void **from, void *to);
void *make_stack(void *base, void *limit, void (*first)(void));

static void *home, *fibers[FIBERS];
static int current;

KEPT static void work(void)
{
    for (volatile int i = 0; i < 10000000; i++)
        continue;
}

KEPT static void fiber_entry(void)
{
    for (;;) {
        work();
        switch_stack(&fibers[current], home);
    }
}

int main(void)
{
    for (int i = 0; i < FIBERS; i++) {
        char *limit = malloc(STACK_SIZE);

        fibers[i] = make_stack(limit + STACK_SIZE, limit, fiber_entry);
    }
    while (has_run_less_than(500))
        for (current = 0; current < FIBERS; current++)
            switch_stack(&home, fibers[current]);
}
