/* Holds blocks that it would free later, while the capture ends in the way that the argument names.
 */
#include <nxprof.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

#define KEPT __attribute__((noinline, disable_tail_calls))

enum { HELD = 100, ROUNDS = 40, CHURNED = 2000 };

static void *held[HELD], *volatile kept;

KEPT static void early(void)
{
    for (int i = 0; i < HELD; i++)
        held[i] = malloc(1000);
}

KEPT static void hold(void)
{
    for (int i = 0; i < HELD; i++) {
        free(held[i]);
        held[i] = malloc(1000);
    }
}

KEPT static void churn(void)
{
    for (int i = 0; i < CHURNED; i++)
        free(kept = malloc(8));
}

int main(int argc, char **argv)
{
    const char *ending = argc > 1 ? argv[1] : "";

    SetErrorMode(SEM_NOGPFAULTERRORBOX);
    early();
    nxp_start();
    hold();
    for (int i = 0; i < ROUNDS; i++) {
        churn();
        nxp_flush();
    }
    if (strcmp(ending, "crash") == 0)
        RaiseException(0xE0000005, EXCEPTION_NONCONTINUABLE, 0, NULL);
    if (strcmp(ending, "snapshot") == 0)
        nxp_snapshot();
    for (int i = 0; i < HELD; i++)
        free(held[i]);
    return 0;
}
