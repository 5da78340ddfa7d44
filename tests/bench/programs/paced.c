/* Three procedures of unequal cost. The argument scales all their work, in percent. */
#include <stdlib.h>

/* A chain of multiplications runs at one speed, wherever the code and the data lie. */
static inline __attribute__((always_inline)) unsigned churn(unsigned state, int rounds)
{
    for (int i = 0; i < rounds; i++)
        state = state * state + 12345;
    return state;
}

__attribute__((noinline)) unsigned simulate(unsigned state, int percent)
{
    return churn(state, 7000 * percent);
}

__attribute__((noinline)) unsigned draw(unsigned state, int percent)
{
    return churn(state, 2000 * percent);
}

__attribute__((noinline)) unsigned mix(unsigned state, int percent)
{
    return churn(state, 1000 * percent);
}

static volatile unsigned sink;

int main(int argc, char **argv)
{
    int percent = argc > 1 ? atoi(argv[1]) : 100;

    for (int frame = 0; frame < 400; frame++)
        sink = mix(draw(simulate(sink, percent), percent), percent);
    return 0;
}
