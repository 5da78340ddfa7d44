/* Calls each function of hard_code.s ten times. With an argument it steps through them, and unwinds
 * the stack from every instruction in a stub. */
#include <stdio.h>
#include <string.h>
#include <windows.h>

#define SHAPES(X)                                                                                  \
    X(loop_at_entry)                                                                               \
    X(tail_if_odd)                                                                                 \
    X(relies_on_registers)                                                                         \
    X(reads_carry)                                                                                 \
    X(early_way_out)                                                                               \
    X(calls_at_once)                                                                               \
    X(with_frame_pointer)                                                                          \
    X(switches)                                                                                    \
    X(computes_a_jump)                                                                             \
    X(enters_another)                                                                              \
    X(is_entered)                                                                                  \
    X(has_no_room)                                                                                 \
    X(follows_closely)                                                                             \
    X(pushes_undescribed)                                                                          \
    X(holds_an_address)

#define DECLARE(name) int name(int, int);
SHAPES(DECLARE)

enum { TRAP_FLAG = 0x100, DEEPEST = 4 };

extern IMAGE_DOS_HEADER __ImageBase;
static DWORD64 stubs, stubs_size;
static volatile int stepping;
static CONTEXT at_call; /* before the last instruction that was stepped in `call_all` */
static long walks, wrong_walks;

static void call_all(int number);

static BOOL is_in_call_all(DWORD64 address)
{
    DWORD64 base;
    const RUNTIME_FUNCTION *entry = RtlLookupFunctionEntry(address, &base, NULL);

    return entry && base + entry->BeginAddress == (DWORD64)call_all;
}

static BOOL unwinds_to_call_all(CONTEXT context)
{
    for (int depth = 0; depth < DEEPEST && !is_in_call_all(context.Rip); depth++) {
        DWORD64 base, frame;
        void *data;
        RUNTIME_FUNCTION *entry = RtlLookupFunctionEntry(context.Rip, &base, NULL);

        if (!entry)
            return FALSE;
        RtlVirtualUnwind(UNW_FLAG_NHANDLER, base, context.Rip, entry, &context, &data, &frame,
                         NULL);
    }
    return context.Rsp == at_call.Rsp && context.Rbx == at_call.Rbx && context.Rbp == at_call.Rbp &&
           context.R12 == at_call.R12;
}

static LONG WINAPI on_step(EXCEPTION_POINTERS *pointers)
{
    CONTEXT *context = pointers->ContextRecord;

    if (pointers->ExceptionRecord->ExceptionCode != EXCEPTION_SINGLE_STEP)
        return EXCEPTION_CONTINUE_SEARCH;
    if (is_in_call_all(context->Rip)) {
        at_call = *context;
    } else if (context->Rip - stubs < stubs_size) {
        walks++;
        wrong_walks += !unwinds_to_call_all(*context);
    }
    context->EFlags = stepping ? context->EFlags | TRAP_FLAG : context->EFlags & ~TRAP_FLAG;
    return EXCEPTION_CONTINUE_EXECUTION;
}

static unsigned sum;

__attribute__((noinline)) static void call_all(int number)
{
    if (stepping)
        __builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() | TRAP_FLAG);
#define CALL(name)                                                                                 \
    sum = sum * 31 + (unsigned)name((name) == loop_at_entry ? number + 1 : number, 0);
    SHAPES(CALL)
    stepping = 0;
    __asm__ volatile("nop; nop");
}

static void find_stubs(void)
{
    const IMAGE_NT_HEADERS *headers = (void *)((char *)&__ImageBase + __ImageBase.e_lfanew);
    const IMAGE_SECTION_HEADER *section = IMAGE_FIRST_SECTION(headers);

    for (int i = 0; i < headers->FileHeader.NumberOfSections; i++, section++) {
        if (strcmp((const char *)section->Name, ".nxstub") == 0) {
            stubs = (DWORD64)&__ImageBase + section->VirtualAddress;
            stubs_size = section->Misc.VirtualSize;
        }
    }
}

int main(int argc, char **argv)
{
    (void)argv;
    find_stubs();
    AddVectoredExceptionHandler(1, on_step);
    for (int number = 0; number < 10; number++) {
        stepping = argc > 1 && number < 2;
        call_all(number);
    }
    printf("%u\n", sum);
    if (argc > 1)
        printf("%ld wrong of %ld\n", wrong_walks, walks);
    return 0;
}
