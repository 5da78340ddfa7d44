// Each procedure uses one way to allocate. The program prints what must not change under a
// profiler.
#include <malloc.h>
#include <nxprof.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

#if __has_include(<new>)
#include <new>
#endif

#define CASE extern "C" __attribute__((noinline, disable_tail_calls)) void

extern "C" void *plain_make(size_t size);
extern "C" void plain_drop(void *block);

static void *volatile kept;
static volatile size_t too_much = (size_t)1 << 62;

CASE by_c_library()
{
    free(kept = malloc(10));
    free(kept = calloc(4, 5));
    free(kept = _strdup("thirty bytes, with the last 0"));
    kept = realloc(NULL, 40);
    kept = realloc(kept, 100000); // NOLINT(bugprone-suspicious-realloc-usage)
    printf("realloc fails: %d\n", !realloc(kept, too_much)); // NOLINT(*-unix.Malloc)
}

CASE by_aligned()
{
    kept = _aligned_malloc(100, 4096);
    _aligned_free(_aligned_realloc(kept, 200, 4096));
    _aligned_free(kept = _aligned_offset_malloc(300, 64, 8));
    printf("aligned fails: %d\n", !_aligned_malloc(too_much, 64));
    free(kept = malloc(1000));
}

CASE by_new()
{
    delete (int *)(kept = new int);
#if __has_include(<new>)
    delete[] (char *)(kept = new char[96]);
#else // the stand-in for Microsoft's library has only the one form
    operator delete(kept = operator new(96));
#endif
}

CASE by_other_new()
{
#if __has_include(<new>)
    operator delete(kept = operator new(8, std::nothrow));
    operator delete(kept = operator new(64, std::align_val_t(64)), std::align_val_t(64));
    operator delete[](kept = operator new[](128, std::align_val_t(64), std::nothrow),
                      std::align_val_t(64));
#else
    for (size_t size = 8; size <= 128; size = size == 8 ? 64 : size * 2)
        operator delete(kept = operator new(size));
#endif
}

// A static C runtime does just this.
CASE by_heap()
{
    HANDLE heap = HeapCreate(0, 0, 0);

    SetLastError(1234);
    HeapFree(GetProcessHeap(), 0, HeapAlloc(GetProcessHeap(), 0, 7));
    DWORD after_success = GetLastError();
    for (int i = 0; i < 100; i++)
        kept = HeapAlloc(heap, 0, i ? 10 : 2000000);
    SetLastError(0);
    kept = HeapReAlloc(heap, 0, kept, too_much);
    DWORD after_failure = GetLastError();
    BOOL destroyed = HeapDestroy(heap);
    printf("heap: %lu %lu %d %d\n", after_success, after_failure, !kept, destroyed);
}

CASE by_local_and_global()
{
    LocalFree(LocalReAlloc(LocalAlloc(LMEM_MOVEABLE, 1), 20, LMEM_MOVEABLE));
    GlobalFree(GlobalAlloc(GMEM_FIXED, 300));
    kept = GlobalAlloc(GMEM_MOVEABLE, 4000);
}

CASE by_plain_dll()
{
    plain_drop(plain_make(11));
    free(plain_make(22));
    kept = plain_make(33);
}

CASE by_virtual()
{
    char *pages = (char *)VirtualAlloc(NULL, 1 << 20, MEM_RESERVE, PAGE_READWRITE);

    VirtualAlloc(pages + 10, 4096, MEM_COMMIT, PAGE_READWRITE);
    VirtualAlloc(pages, 5 * 4096, MEM_COMMIT, PAGE_READWRITE);
    VirtualFree(pages + 4096, 2 * 4096, MEM_DECOMMIT);
    printf("release fails: %d\n", !VirtualFree(pages, 4096, MEM_RELEASE));
    VirtualFree(VirtualAlloc(NULL, 1, MEM_COMMIT | MEM_RESERVE, PAGE_READWRITE), 0, MEM_RELEASE);
}

CASE by_pool()
{
    char *pool = (char *)malloc(500);

    nxp_allocated(pool, 50);
    nxp_allocated(pool + 50, 70);
    nxp_freed(pool + 50);
    free(pool);
}

CASE descend(int depth)
{
    if (depth)
        descend(depth - 1);
    else
        free(kept = malloc(77));
}

CASE from_far_above()
{
    descend(1500);
}

CASE from_too_far_above()
{
    descend(3000);
}

int main()
{
    printf("begun\n");
    by_c_library();
    by_aligned();
    by_new();
    by_other_new();
    by_heap();
    by_local_and_global();
    by_plain_dll();
    by_virtual();
    by_pool();
    from_far_above();
    from_too_far_above();
}
