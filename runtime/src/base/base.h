/* What every file of the runtime includes. The runtime calls kernel32 and no C library, because the
 * program may have replaced or instrumented any part of that. */
#ifndef NXP_BASE_H
#define NXP_BASE_H

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define NXP_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define NXP_INLINE static inline __attribute__((always_inline))
#define NXP_LENGTH(array) (sizeof(array) / sizeof((array)[0]))

enum { NXP_KIB = 1024, NXP_MIB = 1024 * 1024, NXP_PAGE_SIZE = 4096 };

/* Keeps the stores before it ahead of the stores after it, for whoever takes over from a thread
 * that was killed in between. */
NXP_INLINE void nxp_order_stores(void)
{
    atomic_signal_fence(memory_order_seq_cst);
}

#ifdef __clang_analyzer__ /* it cannot see what assembly writes */
#define nxp_copy __builtin_memmove
#define nxp_zero(to, size) __builtin_memset(to, 0, size)
#else
NXP_INLINE void nxp_copy(void *to, const void *from, size_t size)
{
    __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(size) : : "memory");
}

NXP_INLINE void nxp_zero(void *to, size_t size)
{
    __asm__ volatile("rep stosb" : "+D"(to), "+c"(size) : "a"(0) : "memory");
}
#endif

NXP_INLINE size_t nxp_length(const char *text)
{
    size_t length = 0;

    while (text[length])
        length++;
    return length;
}

NXP_INLINE uint64_t nxp_min(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/* value * multiplier / divisor, or UINT64_MAX if that does not fit. The runtime uses no floating
 * point, because the program may have unmasked its exceptions. */
NXP_INLINE uint64_t nxp_scale(uint64_t value, uint64_t multiplier, uint64_t divisor)
{
    unsigned __int128 product = (unsigned __int128)value * multiplier;
    uint64_t low = (uint64_t)product;
    uint64_t high = (uint64_t)(product >> 64);

    if (high >= divisor)
        return UINT64_MAX;
    __asm__("divq %2" : "+a"(low), "+d"(high) : "r"(divisor) : "cc");
    return low;
}

/* A function of a system library that every process has already loaded, or NULL. Call it only where
 * the loader lock may be taken. */
NXP_INLINE void *nxp_system_function(const wchar_t *library, const char *name)
{
    HMODULE module = GetModuleHandleW(library);

    return module ? (void *)GetProcAddress(module, name) : NULL;
}

#endif
