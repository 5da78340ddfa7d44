/* Kills the holder of the runtime's lock after each instruction of the journal in turn.
 *
 * The runtime gets no writer, so a thread that calls nxp_flush does the writer's work. The link
 * wraps the journal's functions, and they are single-stepped. Prints how many rounds that took. */
#include "case_imports.h"
#include "case_stepping.h"

static DWORD victim_id;
static int steps_left;

LEAF(leaf)

HIDDEN static HANDLE WINAPI refuse_thread(void)
{
    return NULL;
}

HIDDEN static void patch_imports(void)
{
    PATCH(CreateThread, refuse_thread);
}

HIDDEN static LONG on_step(const CONTEXT *context)
{
    (void)context;
    if (steps_left-- == 0)
        TerminateThread(GetCurrentThread(), 1);
    return EXCEPTION_CONTINUE_EXECUTION;
}

#define WRAP(name)                                                                                 \
    void __real_##name(void *, void *, void *);                                                    \
    HIDDEN void __wrap_##name(void *first, void *second, void *third)                              \
    {                                                                                              \
        stepping = GetCurrentThreadId() == victim_id;                                              \
        if (stepping)                                                                              \
            set_trap_flag();                                                                       \
        __real_##name(first, second, third);                                                       \
        stepping = FALSE;                                                                          \
    }

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names. */
WRAP(nxp_journal_store)
WRAP(nxp_journal_copy)
WRAP(nxp_journal_commit)
/* NOLINTEND(bugprone-reserved-identifier) */

HIDDEN static DWORD WINAPI flush(void *unused)
{
    (void)unused;
    victim_id = GetCurrentThreadId();
    return !nxp_flush();
}

/* Returns whether the holder was killed. */
KEPT static BOOL flush_and_kill(int steps)
{
    DWORD code = 0;

    steps_left = steps;
    HANDLE thread = REAL(CreateThread)(NULL, 0, flush, NULL, 0, NULL);
    WaitForSingleObject(thread, INFINITE);
    GetExitCodeThread(thread, &code);
    CloseHandle(thread);
    victim_id = 0;
    return code == 1 && steps_left < 0;
}

/* The interrupted flush has frames to push and to pop, and the next one must find them as it left
 * them. */
KEPT static BOOL one_round(int steps)
{
    leaf();
    BOOL killed = flush_and_kill(steps);
    REQUIRE(nxp_flush());
    return killed;
}

HIDDEN int main(void)
{
    int rounds = 1;

    AddVectoredExceptionHandler(1, step_handler);
    one_round(MAXLONG);
    for (int steps = 0; rounds++, one_round(steps); steps++) {
    }
    printf("%d\n", rounds);
    return 0;
}
