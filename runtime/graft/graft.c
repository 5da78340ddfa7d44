/* What a linker, a C runtime and the pass give the runtime in a -profile build, for an image that
 * was hooked after it was built: a TLS directory, start-up, atexit and a chained personality.
 *
 * These functions call the program's own, so they stay out of NXP_CODE_SECTION. */
#include "base/state.h"
#include "hook/record.h"
#include "modules/image.h"
#include "modules/pages.h"
#include "nxp_graft.h"

#define IN_SECTION(name) __attribute__((section(name), used))

typedef void plain_function(void);

int atexit(plain_function *function);
BOOL WINAPI nxp_graft_entry(void *image, DWORD reason, void *reserved);
static EXCEPTION_DISPOSITION personality(EXCEPTION_RECORD *exception, void *frame, CONTEXT *context,
                                         DISPATCHER_CONTEXT *dispatcher);

__declspec(dllexport) volatile nxp_graft nxp_graft_v1 = {.hook = (uintptr_t)nxp_hook_v2,
                                                         .flush_hook = (uintptr_t)nxp_flush_hook_v2,
                                                         .personality = (uintptr_t)personality};

/* The linker sorts the runtime's callbacks and its initialiser between these. */
IN_SECTION(".CRT$XLA") static const PIMAGE_TLS_CALLBACK before_callbacks = NULL;
IN_SECTION(".CRT$XLZ") static const PIMAGE_TLS_CALLBACK after_callbacks = NULL;
IN_SECTION(".CRT$XCA") static plain_function *const before_initialisers = NULL;
IN_SECTION(".CRT$XCZ") static plain_function *const after_initialisers = NULL;

static DWORD tls_index;
static uint64_t tls_data;
extern const IMAGE_TLS_DIRECTORY _tls_used;
const IMAGE_TLS_DIRECTORY _tls_used = {.StartAddressOfRawData = (uintptr_t)&tls_data,
                                       .EndAddressOfRawData = (uintptr_t)(&tls_data + 1),
                                       .AddressOfIndex = (uintptr_t)&tls_index,
                                       .AddressOfCallBacks = (uintptr_t)(&before_callbacks + 1)};

static plain_function *after_detach;

int atexit(plain_function *function)
{
    if (after_detach)
        return -1;
    after_detach = function;
    return 0;
}

/* A compiler may call these even from freestanding code. */
void *memset(void *to, int byte, size_t size)
{
    __stosb(to, (unsigned char)byte, size);
    return to;
}

void *memcpy(void *restrict to, const void *restrict from, size_t size)
{
    __movsb(to, from, size);
    return to;
}

/* Runs just after the runtime has joined the process, while none of the image's code does. A
 * debugger keeps copies of the bytes under its breakpoints. */
static void NTAPI remove_exit_gates(void *image, DWORD reason, void *reserved)
{
    const nxp_graft_gate *gates = (const void *)((uint8_t *)image + nxp_graft_v1.gates_rva);
    nxp_code_pages pages = {0};

    (void)reserved;
    if (reason != DLL_PROCESS_ATTACH || !nxp_base_state || !nxp_only_counts() ||
        IsDebuggerPresent())
        return;

    DWORD last_error = GetLastError();
    for (uint32_t i = 0; i < nxp_graft_v1.gate_count; i++)
        if (nxp_code_open(&pages, (uint8_t *)image + gates[i].rva, sizeof gates[i].bytes))
            nxp_copy((uint8_t *)image + gates[i].rva, gates[i].bytes, sizeof gates[i].bytes);
    nxp_code_close(&pages);
    SetLastError(last_error);
}

IN_SECTION(".CRT$XLAC") static const PIMAGE_TLS_CALLBACK second_notice = remove_exit_gates;

static void initialise(void)
{
    plain_function *const *volatile next = &before_initialisers;

    while (++next != &after_initialisers)
        if (*next)
            (*next)();
}

/* The copy's entry point. A program's leaves no frame, and takes just the first argument. */
BOOL WINAPI nxp_graft_entry(void *image, DWORD reason, void *reserved)
{
    const uint8_t *base = (const uint8_t *)&__ImageBase;
    __typeof__(nxp_graft_entry) *own = (__typeof__(own))(base + nxp_graft_v1.own_entry_rva);
    bool is_program = !(nxp_image_headers(base)->FileHeader.Characteristics & IMAGE_FILE_DLL);

    if (is_program || reason == DLL_PROCESS_ATTACH)
        initialise();
    if (is_program || reason != DLL_PROCESS_DETACH) __attribute__
        ((musttail)) return own(image, reason, reserved);

    BOOL result = own(image, reason, reserved);
    if (after_detach)
        after_detach();
    return result;
}

/* A function's own handler keeps its data and its turn, and runs first, as in a -profile build. */
static EXCEPTION_DISPOSITION personality(EXCEPTION_RECORD *exception, void *frame, CONTEXT *context,
                                         DISPATCHER_CONTEXT *dispatcher)
{
    const uint8_t *base = (const uint8_t *)&__ImageBase;
    const IMAGE_DATA_DIRECTORY *table =
        &nxp_image_headers(base)->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_EXCEPTION];
    const RUNTIME_FUNCTION *entry =
        nxp_image_function(base, dispatcher->FunctionEntry->BeginAddress);
    const nxp_graft_frame *facts =
        (const nxp_graft_frame *)(base + nxp_graft_v1.frames_rva) +
        (entry - (const RUNTIME_FUNCTION *)(base + table->VirtualAddress));
    DWORD turn = IS_UNWINDING(exception->ExceptionFlags) ? UNW_FLAG_UHANDLER : UNW_FLAG_EHANDLER;
    EXCEPTION_DISPOSITION answer = ExceptionContinueSearch;

    if (facts->own_flags & turn)
        answer = ((__typeof__(personality) *)(base + facts->own_handler_rva))(exception, frame,
                                                                              context, dispatcher);
    if (answer != ExceptionContinueSearch || !facts->procedure_rva)
        return answer;

    RUNTIME_FUNCTION procedure = {.BeginAddress = facts->procedure_rva};
    DISPATCHER_CONTEXT as_compiled;
    as_compiled.ImageBase = (uintptr_t)base;
    as_compiled.FunctionEntry = &procedure;
    return nxp_personality_v2(exception, (char *)frame + facts->site_offset, context, &as_compiled);
}
