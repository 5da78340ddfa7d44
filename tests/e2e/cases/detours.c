/* Functions whose first bytes a hooking library replaces with a jump, as MinHook and Detours do. */
#include "case_win32.h"

enum { JUMP_SIZE = 5, ROOM_SIZE = 24, CALLS = 20000 };

/* In the image, so that a five-byte jump reaches it. */
static BYTE trampoline[64];
static BYTE patch[32];

LEAF(hooked)

static void (*volatile call_hooked)(void) = hooked;

HIDDEN static void write_code(void *to, const BYTE *bytes, int size)
{
    DWORD protection;

    REQUIRE(VirtualProtect(to, size, PAGE_EXECUTE_READWRITE, &protection));
    for (int i = 0; i < size; i++)
        ((volatile BYTE *)to)[i] = bytes[i];
    REQUIRE(FlushInstructionCache(GetCurrentProcess(), to, size));
}

HIDDEN static void make_jump(BYTE *bytes, const void *from, const void *to)
{
    int distance = (int)((INT_PTR)to - (INT_PTR)from - JUMP_SIZE);

    bytes[0] = 0xE9;
    __builtin_memcpy(bytes + 1, &distance, sizeof distance);
}

/* Moves the first instruction, which is a nop or the counter's load, and jumps back behind it. */
HIDDEN static void detour(BYTE *code)
{
    int size = code[0] == 0x65 ? 9 : 15;
    BYTE moved[32];

    REQUIRE(code[0] == 0x65 || code[0] == 0x66);
    __builtin_memcpy(moved, code, 15);
    make_jump(moved + size, trampoline + size, code + size);
    write_code(trampoline, moved, size + JUMP_SIZE);
    make_jump(patch, code, trampoline);
    write_code(code, patch, JUMP_SIZE);
}

/* Takes the site itself, as a detour does in an object that has no room before it. */
HIDDEN static void overwrite_site(BYTE *site)
{
    make_jump(patch, site, site + JUMP_SIZE);
    write_code(site, patch, JUMP_SIZE);
}

HIDDEN int main(int argc, char **argv)
{
#ifdef NXP_PROFILE
    BYTE *place = (BYTE *)call_hooked + (RUN_IS("site") ? ROOM_SIZE : 0);

    (RUN_IS("site") ? overwrite_site : detour)(place);
    REPEAT (2) {
        REQUIRE(nxp_start());
        REPEAT (CALLS)
            call_hooked();
        if (RUN_IS("auto"))
            await_counted_procedures(1);
        REPEAT (CALLS)
            call_hooked();
        REQUIRE(nxp_stop());
    }
    for (int i = 0; i < JUMP_SIZE; i++)
        REQUIRE(place[i] == patch[i]);
#endif
    return 0;
}
