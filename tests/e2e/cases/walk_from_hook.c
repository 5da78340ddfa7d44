/* Walks the stack from every instruction of the hooks, as a debugger or a sampling profiler would.
 */
#include "case_stepping.h"

static CONTEXT anchor;
static int steps, failures;

LEAF(stepped)

HIDDEN static void unwind_once(CONTEXT *context)
{
    DWORD64 base, frame;
    void *data;
    RUNTIME_FUNCTION *function = RtlLookupFunctionEntry(context->Rip, &base, NULL);

    if (function) {
        RtlVirtualUnwind(UNW_FLAG_NHANDLER, base, context->Rip, function, context, &data, &frame,
                         NULL);
    } else {
        context->Rip = *(const DWORD64 *)context->Rsp;
        context->Rsp += 8;
    }
}

HIDDEN static BOOL is_anchor(const CONTEXT *c)
{
    return c->Rip == anchor.Rip && c->Rsp == anchor.Rsp && c->Rbx == anchor.Rbx &&
           c->Rbp == anchor.Rbp && c->Rsi == anchor.Rsi && c->Rdi == anchor.Rdi &&
           c->R12 == anchor.R12 && c->R13 == anchor.R13 && c->R14 == anchor.R14 &&
           c->R15 == anchor.R15;
}

/* Each walk must arrive at the caller of step_through, with the registers that it had. */
HIDDEN static LONG on_step(const CONTEXT *context)
{
    CONTEXT walk = *context;

    if (steps++ == 0) {
        unwind_once(&walk);
        anchor = walk;
    }
    while (walk.Rsp < anchor.Rsp && in_this_module(walk.Rip))
        unwind_once(&walk);
    if (!is_anchor(&walk) && failures++ < 10)
        printf("no way out of RVA %x\n", (unsigned)(context->Rip - (DWORD64)&__ImageBase));
    return EXCEPTION_CONTINUE_EXECUTION;
}

HIDDEN static void step_through(void)
{
    steps = 0;
    stepping = TRUE;
    set_trap_flag();
    stepped();
    stepping = FALSE;
}

/* The first call takes the slow path, as far as its first system call. */
HIDDEN static DWORD WINAPI walker(void *unused)
{
    (void)unused;
    step_through();
    REQUIRE_PROFILED(steps > 20);
    step_through();
    REQUIRE_PROFILED(steps > 8);
    return 0;
}

int main(void)
{
    AddVectoredExceptionHandler(1, step_handler);
    run_threads(1, walker);
    return failures;
}
