/* Exit sites that become prefixes of the next instruction while paused, and sites again after. */
#include "case_imports.h"

enum { SITE_SIZE = 5, EXIT_AT = 24 + SITE_SIZE, CALLS = 1000, SWITCHES = 300 };

LEAF(leaf)

static void (*volatile call_leaf)(void) = leaf;
static char forms[16];
static int form_count;
static LONG done;
static BOOL debugged;

HIDDEN static BYTE *exit_site(void)
{
    return (BYTE *)call_leaf + EXIT_AT;
}

/* A Call, a Test, Halfway or Folded. */
HIDDEN static char form(void)
{
    const BYTE *site = exit_site();
    BOOL prefixes = site[1] == 0x2E && site[2] == 0x2E && site[3] == 0x2E && site[4] == 0x2E;

    if (site[0] == 0xA9)
        return prefixes ? 'H' : 'T';
    return (char)(site[0] == (prefixes ? 0x2E : 0xE8) ? (prefixes ? 'F' : 'C') : '?');
}

HIDDEN static void WINAPI note_form(void)
{
    if (form_count < (int)sizeof forms - 1)
        forms[form_count++] = form();
    REAL(FlushProcessWriteBuffers)();
}

HIDDEN static BOOL WINAPI is_debugged(void)
{
    return debugged;
}

HIDDEN static void patch_imports(void)
{
    PATCH(FlushProcessWriteBuffers, note_form);
    PATCH(IsDebuggerPresent, is_debugged);
}

HIDDEN static void set_first_byte(BYTE value)
{
    DWORD protection;

    REQUIRE(VirtualProtect(exit_site(), 1, PAGE_EXECUTE_READWRITE, &protection));
    *(volatile BYTE *)exit_site() = value;
    REQUIRE(FlushInstructionCache(GetCurrentProcess(), exit_site(), 1));
}

/* Their exits stand before different instructions. */
KEPT static unsigned twice(unsigned value)
{
    return 2 * value;
}

KEPT static unsigned around(unsigned value)
{
    unsigned first = twice(value);

    call_leaf();
    return first + twice(value + 1);
}

HIDDEN static DWORD WINAPI compute(void *unused)
{
    (void)unused;
    for (unsigned i = 0; !__atomic_load_n(&done, __ATOMIC_RELAXED); i++)
        REQUIRE(around(i) == 4 * i + 2);
    return 0;
}

HIDDEN static void switch_under_threads(void)
{
    HANDLE threads[] = {start_thread(compute, NULL), start_thread(compute, NULL)};

    REPEAT (SWITCHES)
        REQUIRE(nxp_start() && form() == 'C' && nxp_stop() && form() == 'F');
    count_up(&done);
    join_thread(threads[0]);
    join_thread(threads[1]);
}

HIDDEN static void capture(BOOL with_breakpoint)
{
    if (with_breakpoint)
        set_first_byte(0xCC);
    REQUIRE(nxp_start());
    if (with_breakpoint) {
        REQUIRE(*exit_site() == 0xCC);
        set_first_byte(0x2E);
    }
    REPEAT (with_breakpoint ? 1 : CALLS)
        call_leaf();
    REQUIRE(nxp_stop());
    REPEAT (CALLS)
        call_leaf();
}

HIDDEN int main(int argc, char **argv)
{
#ifdef NXP_PROFILE
    REQUIRE(form() == 'F');
    debugged = RUN_IS("debugger");
    if (RUN_IS("threads")) {
        switch_under_threads();
        return 0;
    }
    capture(RUN_IS("breakpoint"));
    REQUIRE(form() == (debugged ? 'T' : 'F'));
    /* Every processor has seen each form before the next is written. */
    if (RUN_IS("steps"))
        REQUIRE(strcmp(forms, "THFHTTH") == 0);
    capture(FALSE);
#endif
    return 0;
}
