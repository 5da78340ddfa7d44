/* Stands in for Windows 11 24H2, which maps code just after a system DLL's SizeOfImage. The DLL's
 * last section holds a loop, and the DLL shortens its own header to leave that out. */
#include "enough.h"

#ifdef LIBRARY
extern IMAGE_DOS_HEADER __ImageBase;

__declspec(dllexport) void *move_out(void)
{
    static const char loop[] = "\xff\xc9\x75\xfc\xff\xe2"; /* 1: dec ecx; jnz 1b; jmp rdx */
    char *base = (char *)&__ImageBase;
    DWORD *size = &((IMAGE_NT_HEADERS *)(base + __ImageBase.e_lfanew))->OptionalHeader.SizeOfImage;
    DWORD old;

    VirtualProtect(size, sizeof *size, PAGE_READWRITE, &old);
    *size -= 4096;
    VirtualProtect(base + *size, 4096, PAGE_EXECUTE_READWRITE, &old);
    return memcpy(base + *size, loop, sizeof loop);
}
#else
typedef void dispatcher(int turns, void (*target)(void));

KEPT static void target(void)
{
    __asm__ volatile("");
}

KEPT static void call_guarded(dispatcher *dispatch)
{
    dispatch(100000000, target);
}

int main(void)
{
    HMODULE library = LoadLibraryA("vcruntime_stand_in.dll");
    dispatcher *dispatch = (dispatcher *)GetProcAddress(library, "move_out")();

    while (has_run_less_than(400))
        call_guarded(dispatch);
}
#endif
