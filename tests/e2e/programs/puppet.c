/* Prints its process id, then works as each character of its input says, and acknowledges it. */
#include "../../../runtime/include/nxp_control.h"
#include "case_win32.h"

int getchar(void);
int fflush(void *stream);

static volatile BOOL spinning;

LEAF(leaf)
LEAF(spin)

#define PHASE(name, leaves)                                                                        \
    KEPT static void name(void)                                                                    \
    {                                                                                              \
        REPEAT (leaves)                                                                            \
            leaf();                                                                                \
    }

PHASE(first, 3)
PHASE(second, 5)
PHASE(paused, 7)

HIDDEN static DWORD WINAPI spinner(void *unused)
{
    (void)unused;
    while (spinning)
        spin();
    return 0;
}

#define PRINT_COUNTER(name) printf(#name "=%llu ", counters.name);

HIDDEN static void print_counters(void)
{
    nxp_counters counters = read_counters();

    NXP_COUNTERS(PRINT_COUNTER)
}

HIDDEN int main(void)
{
    printf("%lu\n", GetCurrentProcessId());
    for (int command; fflush(NULL) == 0 && (command = getchar()) >= 0; printf("done\n")) {
        if (command == '1')
            first();
        if (command == '2')
            second();
        if (command == 'p')
            paused();
        if (command == 'c')
            print_counters();
        if (command == 'u')
            printf("user32=%d ", GetModuleHandleA("user32.dll") != NULL);
        if (command == 'f')
            nxp_flush();
        if (command == 's' && (spinning = !spinning))
            start_thread(spinner, NULL);
    }
    return 0;
}
