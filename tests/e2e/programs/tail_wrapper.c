/* Says whether a tail caller is on the stack while its callee runs, where a sample would find it.
 */
#include "case_win32.h"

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

int main(int argc, char **argv)
{
    if (RUN_IS("counted")) {
        while (nxp_flush() && read_counters().counted_procedures < 3)
            REPEAT (1000)
                is_kept();
        nxp_flush();
    }
    if (RUN_IS("stopped"))
        nxp_stop();
    while (RUN_IS("sampled") && !is_kept())
        Sleep(1);
    printf("%s\n", is_kept() ? "call" : "jump");
    return 0;
}
