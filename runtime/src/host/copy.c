#include "host/copy.h"

#include "base/memory.h"
#include "host/resident.h"
#include "host/state.h"
#include "modules/image.h"

static size_t offset_of(const void *function)
{
    return (size_t)((const uint8_t *)function - nxp_resident_begin);
}

void *nxp_copy_place(const void *function)
{
    return nxp_host_state->resident.code + offset_of(function);
}

/* The function-table entries of the resident code, which stand together. */
static const RUNTIME_FUNCTION *find_functions(const uint8_t *image, DWORD *count)
{
    const RUNTIME_FUNCTION *first = NULL;

    *count = 0;
    for (DWORD rva = (DWORD)(nxp_resident_begin - image); image + rva < nxp_resident_end; rva++) {
        const RUNTIME_FUNCTION *function = nxp_image_function(image, rva);

        if (!function)
            continue;
        first = first ? first : function;
        ++*count;
        rva = function->EndAddress - 1;
    }
    return first;
}

/* The copy is the code, then its function table, then its unwind data. Its size is measured, so
 * nothing that is added to the code can overrun it. */
uint8_t *nxp_copy_make(void)
{
    const uint8_t *image = (const uint8_t *)&__ImageBase;
    DWORD begin_rva = (DWORD)(nxp_resident_begin - image);
    DWORD count = 0;
    const RUNTIME_FUNCTION *own = find_functions(image, &count);
    size_t code_size = (offset_of(nxp_resident_end) + 3) / 4 * 4;
    size_t unwind_offset = code_size + count * sizeof *own;
    size_t size = unwind_offset;
    DWORD ignored = 0;

    for (DWORD i = 0; i < count; i++)
        size += nxp_image_unwind_size(image, &own[i]);
    uint8_t *copy = nxp_pages_allocate(size);
    if (!copy)
        return NULL;
    nxp_copy(copy, nxp_resident_begin, code_size);
    *(nxp_resident ***)copy = &nxp_host_state->resident.self;
    RUNTIME_FUNCTION *table = (RUNTIME_FUNCTION *)(copy + code_size);
    for (DWORD i = 0; i < count; i++) {
        size_t unwind_size = nxp_image_unwind_size(image, &own[i]);

        table[i].BeginAddress = own[i].BeginAddress - begin_rva;
        table[i].EndAddress = own[i].EndAddress - begin_rva;
        table[i].UnwindData = (DWORD)unwind_offset;
        nxp_copy(copy + unwind_offset, image + own[i].UnwindData, unwind_size);
        unwind_offset += unwind_size;
    }
    if (!VirtualProtect(copy, size, PAGE_EXECUTE_READ, &ignored) ||
        !RtlAddFunctionTable(table, count, (uintptr_t)copy)) {
        nxp_pages_free(copy, size);
        return NULL;
    }
    FlushInstructionCache(GetCurrentProcess(), copy, size);
    return copy;
}
