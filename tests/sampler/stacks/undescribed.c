/* Calls back through each function of undescribed.S, from a caller that needs its rbp. */
#include "enough.h"

typedef void callback(void);
void with_decoy(callback *), with_frame_register(callback *), with_tail_call(callback *);

KEPT static void spin(void)
{
    for (volatile int i = 0; i < 50000; i++)
        continue;
}

KEPT static void outer(int size)
{
    volatile char *room = __builtin_alloca(size);

    for (*room = 0; *room < 100; ++*room) {
        with_decoy(spin);
        with_frame_register(spin);
        with_tail_call(spin);
    }
}

int main(int argc, char **argv)
{
    (void)argv;
    while (has_run_less_than(900))
        outer(argc * 100);
}
