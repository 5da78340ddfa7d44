/* Threads allocate, resize and free at random, and the program keeps its own tally of every figure.
 * The arguments are a seed, and "racing" or "locked".
 *
 * Blocks change hands through shared slots. A lock round each step gives the program one order in
 * which to see its peak. Racing threads have none, so they meet halfway, and the last to come makes
 * the peak with a block that is larger than all the slots together. */
#include <errno.h>
#include <malloc.h>
#include <nxprof.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

#define KEPT __attribute__((noinline, disable_tail_calls))

enum { SITES = 6, ROUTES = 3, SLOTS = 48, MOST_THREADS = 6, LARGEST = 50000 };
enum { BY_MALLOC, BY_CALLOC, BY_ALIGNED, BY_HEAP, BY_LOCAL, BY_GLOBAL, FAMILIES };

typedef struct {
    atomic_flag is_taken;
    void *pointer;
    size_t size;
    int family, site;
    uint64_t serial;
} slot;

typedef struct {
    uint64_t random, serial; /* the serial is that of its latest block */
    struct tally *route;
} actor;

static struct tally {
    _Atomic uint64_t allocations, bytes, temporary, live, frees, freed_bytes;
    uint64_t peak;
} sites[SITES], routes[ROUTES], destroyer, destroyers_caller, none;

static slot slots[SLOTS], summit;
static actor actors[MOST_THREADS];
static _Atomic uint64_t serials, live;
static uint64_t peak, steps, slot_count;
static atomic_flag lock;
static _Atomic DWORD ready_threads, has_started, threads_to_meet, have_met;
static int is_locked;
static HANDLE private_heap;
static volatile size_t too_much = SIZE_MAX / 4;

NXP_NO_PROFILE static uint64_t below(actor *self, uint64_t limit)
{
    self->random = self->random * 6364136223846793005U + 1442695040888963407U;
    return (self->random >> 33) % limit;
}

NXP_NO_PROFILE static void count_free(actor *self, slot *block, struct tally *freeing)
{
    freeing->frees++;
    freeing->freed_bytes += block->size;
    self->route->frees++;
    self->route->freed_bytes += block->size;
    sites[block->site].temporary += block->serial == self->serial;
    sites[block->site].live -= block->size;
    live -= block->size;
    block->pointer = NULL;
}

NXP_NO_PROFILE static void count_allocation(actor *self, slot *block, int site, size_t size)
{
    block->site = site;
    block->size = size;
    block->serial = self->serial = ++serials;
    sites[site].allocations++;
    sites[site].bytes += size;
    sites[site].live += size;
    self->route->allocations++;
    self->route->bytes += size;
    if ((live += size) > peak && (is_locked || block == &summit)) {
        peak = live;
        for (int i = 0; i < SITES; i++)
            sites[i].peak = sites[i].live;
    }
}

NXP_NO_PROFILE static void *take(int family, void *old, size_t size)
{
    switch (family) {
    case BY_MALLOC:
        return old ? realloc(old, size) : malloc(size);
    case BY_CALLOC:
        return old ? realloc(old, size) : calloc(size, 1);
    case BY_ALIGNED:
        return old ? _aligned_realloc(old, size, 64) : _aligned_malloc(size, 64);
    case BY_HEAP:
        return old ? HeapReAlloc(private_heap, 0, old, size) : HeapAlloc(private_heap, 0, size);
    case BY_LOCAL:
        return old ? LocalReAlloc(old, size, LMEM_MOVEABLE) : LocalAlloc(LMEM_FIXED, size);
    default:
        return old ? GlobalReAlloc(old, size, GMEM_MOVEABLE) : GlobalAlloc(GMEM_MOVEABLE, size);
    }
}

NXP_NO_PROFILE static void give_back(const slot *block)
{
    if (block->family <= BY_CALLOC)
        free(block->pointer);
    else if (block->family == BY_ALIGNED)
        _aligned_free(block->pointer);
    else if (block->family == BY_HEAP)
        HeapFree(private_heap, 0, block->pointer);
    else if (block->family == BY_LOCAL)
        LocalFree(block->pointer);
    else
        GlobalFree(block->pointer);
}

NXP_NO_PROFILE static void act(actor *self, slot *block, int site)
{
    size_t size = block == &summit ? (size_t)SLOTS * LARGEST
                                   : 1 + below(self, below(self, 20) ? 100 : LARGEST);
    uint64_t choice = block == &summit ? 0 : below(self, 10);

    if (block->pointer && choice < 6) {
        give_back(block);
        count_free(self, block, &sites[site]);
        return;
    }
    if (!block->pointer)
        block->family = (int)below(self, FAMILIES);

    void *pointer = take(block->family, block->pointer, choice == 9 ? too_much : size);

    if (!pointer)
        return;
    if (block->pointer)
        count_free(self, block, &sites[site]);
    block->pointer = pointer;
    count_allocation(self, block, site, size);
}

#define SITE(n)                                                                                    \
    KEPT static void site##n(actor *self, slot *block)                                             \
    {                                                                                              \
        act(self, block, n);                                                                       \
    }
SITE(0)
SITE(1)
SITE(2)
SITE(3)
SITE(4)
SITE(5)

#define ROUTE(n)                                                                                   \
    KEPT static void route##n(actor *self, slot *block, uint64_t depth)                            \
    {                                                                                              \
        static void (*const all[])(actor *, slot *) = {site0, site1, site2, site3, site4, site5};  \
        volatile char *room = _alloca(16 + 16 * depth * (n));                                      \
                                                                                                   \
        room[0] = 0;                                                                               \
        self->route = &routes[n];                                                                  \
        if (depth)                                                                                 \
            route##n(self, block, depth - 1);                                                      \
        else                                                                                       \
            all[below(self, SITES)](self, block);                                                  \
    }
ROUTE(0)
ROUTE(1)
ROUTE(2)

NXP_NO_PROFILE static void meet(actor *self)
{
    if (--threads_to_meet == 0) {
        route1(self, &summit, 0); /* allocates it */
        route2(self, &summit, 0); /* and frees it */
        have_met = 1;
    }
    while (!have_met)
        SwitchToThread();
}

static DWORD WINAPI work(void *argument)
{
    static void (*const all[])(actor *, slot *, uint64_t) = {route0, route1, route2};
    actor *self = argument;

    errno = 0; /* the C runtime allocates a block for that */
    for (ready_threads++; !has_started;)
        SwitchToThread();
    for (uint64_t i = 0; i < steps; i++) {
        slot *block = &slots[below(self, slot_count)];
        atomic_flag *flag = is_locked ? &lock : &block->is_taken;

        if (!is_locked && i == steps / 2)
            meet(self);
        while (atomic_flag_test_and_set(flag))
            SwitchToThread();
        all[below(self, ROUTES)](self, block, below(self, 5));
        atomic_flag_clear(flag);
    }
    return 0;
}

KEPT static void destroy(actor *self)
{
    HeapDestroy(private_heap);
    self->route = &destroyers_caller;
    for (int i = 0; i < SLOTS; i++)
        if (slots[i].pointer && slots[i].family == BY_HEAP)
            count_free(self, &slots[i], &destroyer);
}

/* The columns of v_nxp_heap: a procedure's own figures, and then those with its callees'. */
static void print(const struct tally *own, const struct tally *all)
{
    printf(" %llu %llu %llu %llu %llu %llu %llu", own->allocations, own->bytes, own->temporary,
           own->peak, own->live, own->frees, own->freed_bytes);
    printf(" %llu %llu %llu %llu\n", all->allocations, all->bytes, all->frees, all->freed_bytes);
}

int main(int argc, char **argv)
{
    actor self = {.random = argc == 3 ? strtoull(argv[1], NULL, 10) * 0x9E3779B97F4A7C15U : 0};
    DWORD count = 1 + (DWORD)below(&self, MOST_THREADS);
    HANDLE threads[MOST_THREADS];

    is_locked = argc == 3 && strcmp(argv[2], "locked") == 0;
    steps = 500 + below(&self, 8000);
    slot_count = 1 + below(&self, SLOTS);
    threads_to_meet = count;
    private_heap = HeapCreate(0, 0, 0);
    for (DWORD i = 0; i < count; i++) {
        actors[i].random = below(&self, UINT32_MAX);
        threads[i] = CreateThread(NULL, 0, work, &actors[i], 0, NULL);
    }
    while (ready_threads < count)
        SwitchToThread();
    nxp_start();
    has_started = 1;
    WaitForMultipleObjects(count, threads, TRUE, INFINITE);
    if (below(&self, 2))
        destroy(&self);
    nxp_stop();
    for (int i = 0; i < SITES; i++) {
        printf("site%d", i);
        print(&sites[i], &sites[i]);
    }
    for (int i = 0; i < ROUTES; i++) {
        printf("route%d", i);
        print(&none, &routes[i]);
    }
    printf("destroy");
    print(&destroyer, &destroyer);
    printf("main");
    print(&none, &destroyers_caller);
    return 0;
}
