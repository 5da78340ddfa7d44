/* Says whether a tail caller is on the stack while its callee runs, where a sample would find it.
 */
#include "case_win32.h"

extern long long nxp_tail_depth_v2; /* 1 until the writer lets shallow calls skip the hook */

static char *volatile seen;

KEPT static void callee(void)
{
    seen = __builtin_frame_address(0);
}

KEPT static void wrapper(void)
{
    callee();
}

KEPT static int is_kept(void)
{
    callee();
    char *direct = seen;
    wrapper();
    return seen != direct;
}

static void chain(long left);
static void (*volatile next)(long) = chain;

KEPT static void chain(long left)
{
    seen = __builtin_frame_address(0);
    if (left)
        next(left - 1);
}

HIDDEN static long long stack_of_chain(void)
{
    chain(100000);
    return (char *)__builtin_frame_address(0) - seen;
}

int main(int argc, char **argv)
{
    if (RUN_IS("counted")) {
        while (nxp_flush() && read_counters().counted_procedures < 3)
            REPEAT (1000)
                is_kept();
        while (*(volatile long long *)&nxp_tail_depth_v2 == 1)
            Sleep(1);
        nxp_flush();
    }
    /* Once procedures are counted, the first long chain may nest deeply, and no later one. */
    REQUIRE(!RUN_IS("counted") ||
            (is_kept() && stack_of_chain() < 10000 && stack_of_chain() < 2000));
    if (RUN_IS("stopped"))
        nxp_stop();
    while (RUN_IS("sampled") && !is_kept())
        Sleep(1);
    printf("%s\n", is_kept() ? "call" : "jump");
    return 0;
}
