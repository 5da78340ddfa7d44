/* Names its thread through the API, works without calls, and leaves by exit. */
#include "enough.h"

#include <nxprof.h>
#include <stdlib.h>

KEPT static void part(void)
{
    for (volatile int i = 0; i < 1000000; i++) {
    }
}

__attribute__((no_instrument_function)) KEPT static void finish(void)
{
    while (has_run_less_than(700))
        for (volatile int i = 0; i < 1000000; i++) {
        }
}

int main(void)
{
    nxp_set_thread_name("worker");
    for (int i = 0; i < 100; i++)
        part();
    finish();
    exit(0);
}
