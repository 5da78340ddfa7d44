/* Makes code writable for a moment, a run of pages at a time. For the holder of the lock. */
#ifndef NXP_PAGES_H
#define NXP_PAGES_H

#include "base/base.h"

/* Starts as {0}. */
typedef struct nxp_code_pages {
    uint8_t *start;
    size_t size;
    DWORD protection;
    bool refused; /* by the system, which is then not asked again */
} nxp_code_pages;

/* Opens the run that holds all of these bytes, in place of the one that is open. */
bool nxp_code_open(nxp_code_pages *pages, uint8_t *address, size_t size);
void nxp_code_close(nxp_code_pages *pages);

/* Opens nothing if the byte already has the value. */
bool nxp_code_set(nxp_code_pages *pages, uint8_t *address, uint8_t value);

/* In an open run. Does nothing if others have changed the byte, as a debugger can at any time. */
NXP_INLINE void nxp_code_swap(uint8_t *address, uint8_t from, uint8_t to)
{
    __sync_bool_compare_and_swap(address, from, to);
}

/* Changes a pointer in an image's tables, unless others just have. Fails if the system refuses.
 * For the holder of the loader lock. */
bool nxp_pointer_swap(const void **place, const void *from, const void *to);

/* Returns once no processor can still run code as it was before the call. */
NXP_INLINE void nxp_code_settle(void)
{
    FlushProcessWriteBuffers();
}

#endif
