/* Overflows the stack in small steps. Wine 8 then ends the thread, and calls no handler. */
#include "case_win32.h"

static volatile BOOL enough;

KEPT static void deeper(void)
{
    volatile char room[200];

    room[0] = 0;
    if (!enough)
        deeper();
    TOUCH();
}

KEPT static DWORD WINAPI descend(void *unused)
{
    (void)unused;
    deeper();
    return 0;
}

HIDDEN int main(int argc, char **argv)
{
    if (RUN_IS("other_thread"))
        join_thread(start_thread(descend, NULL));
    else
        descend(NULL);
    return 0;
}
