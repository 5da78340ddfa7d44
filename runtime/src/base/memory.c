#include "base/memory.h"

#include "base/state.h"

enum { SMALLEST = 64, CHUNK_SIZE = 64 * NXP_KIB };

void *nxp_pages_allocate(size_t size)
{
    void *pages = VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);

    if (pages)
        nxp_base_state->memory.committed += size;
    return pages;
}

void nxp_pages_free(void *pages, size_t size)
{
    if (pages && VirtualFree(pages, 0, MEM_RELEASE))
        nxp_base_state->memory.committed -= size;
}

void *nxp_pages_reserve(size_t size)
{
    return VirtualAlloc(NULL, size, MEM_RESERVE, PAGE_READWRITE);
}

bool nxp_pages_commit(void *pages, size_t size)
{
    if (!VirtualAlloc(pages, size, MEM_COMMIT, PAGE_READWRITE))
        return false;
    nxp_base_state->memory.committed += size;
    return true;
}

void nxp_pages_touch(void *pages, size_t size)
{
    for (size_t offset = 0; offset < size; offset += NXP_PAGE_SIZE)
        ((volatile uint8_t *)pages)[offset] = 0;
}

void nxp_pages_decommit(void *pages, size_t size)
{
    if (size > 0 && VirtualFree(pages, size, MEM_DECOMMIT))
        nxp_base_state->memory.committed -= size;
}

void *nxp_region_reserve(size_t size)
{
    DWORD kind = nxp_base_state->under_wine ? MEM_RESERVE | MEM_COMMIT : MEM_RESERVE;

    return VirtualAlloc(NULL, size, kind, PAGE_READWRITE);
}

bool nxp_region_take(void *pages, size_t size)
{
    if (!nxp_base_state->under_wine)
        return nxp_pages_commit(pages, size);
    nxp_base_state->memory.committed += size;
    return true;
}

void nxp_region_give_back(size_t size)
{
    nxp_base_state->memory.committed -= size;
}

void nxp_region_clear(void *pages, size_t size)
{
    if (nxp_base_state->under_wine)
        VirtualAlloc(pages, size, MEM_RESET, PAGE_READWRITE);
    else
        VirtualFree(pages, size, MEM_DECOMMIT);
}

bool nxp_budget_take(size_t size)
{
    if ((nxp_base_state->memory.budgeted += size) <= nxp_base_state->settings.ring_budget)
        return true;
    nxp_budget_return(size);
    return false;
}

void nxp_budget_return(size_t size)
{
    nxp_base_state->memory.budgeted -= size;
}

static unsigned class_of(size_t size)
{
    unsigned size_class = 0;

    while ((size_t)SMALLEST << size_class < size)
        size_class++;
    return size_class;
}

static void push(void **list, void *piece)
{
    *(void **)piece = *list;
    nxp_order_stores();
    *list = piece;
}

/* The first piece of a chunk links it to the others. */
static bool refill(unsigned size_class)
{
    nxp_memory *memory = &nxp_base_state->memory;
    size_t size = (size_t)SMALLEST << size_class;
    uint8_t *chunk = nxp_pages_allocate(CHUNK_SIZE);

    if (!chunk)
        return false;
    push(&memory->chunks, chunk);
    for (size_t offset = size; offset < CHUNK_SIZE; offset += size)
        push(&memory->free_lists[size_class], chunk + offset);
    return true;
}

void *nxp_piece_allocate(size_t size)
{
    unsigned size_class = class_of(size);

    if (size_class >= NXP_SMALL_CLASSES)
        return nxp_pages_allocate(size);
    void **list = &nxp_base_state->memory.free_lists[size_class];
    if (!*list && !refill(size_class))
        return NULL;
    void *piece = *list;
    *list = *(void **)piece;
    nxp_zero(piece, size);
    return piece;
}

void nxp_piece_free(void *piece, size_t size)
{
    unsigned size_class = class_of(size);

    if (size_class >= NXP_SMALL_CLASSES)
        nxp_pages_free(piece, size);
    else if (piece)
        push(&nxp_base_state->memory.free_lists[size_class], piece);
}

void nxp_pieces_release(void)
{
    nxp_memory *memory = &nxp_base_state->memory;

    nxp_zero((void *)memory->free_lists, sizeof memory->free_lists);
    while (memory->chunks) {
        void *chunk = memory->chunks;

        memory->chunks = *(void **)chunk;
        nxp_pages_free(chunk, CHUNK_SIZE);
    }
}
