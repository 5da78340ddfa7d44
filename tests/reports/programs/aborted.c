/* With an argument, gives up a tenth of the way through its work. */
#include <stdlib.h>

static volatile unsigned sink;

__attribute__((noinline)) static void step(void)
{
    for (int i = 0; i < 200000; i++)
        sink += i;
}

int main(int argc, char **argv)
{
    (void)argv;
    for (int i = 0; i < 1000; i++) {
        if (argc > 1 && i == 100)
            abort();
        step();
    }
}
