/* Memory straight from VirtualAlloc, with a count of it. No heap is used, so no heap lock can be
 * met in a hook or be left held by a thread that ExitProcess killed. */
#ifndef NXP_MEMORY_H
#define NXP_MEMORY_H

#include "base/base.h"

enum { NXP_SMALL_CLASSES = 9 }; /* 64 bytes to 16 KiB */

typedef struct nxp_memory {
    _Atomic uint64_t committed;
    _Atomic uint64_t budgeted; /* of tallies, and of rings beyond their minimum */
    void *chunks;
    void *free_lists[NXP_SMALL_CLASSES];
} nxp_memory;

/* Whole zeroed pages, for any thread. nxp_pages_free accepts NULL. */
void *nxp_pages_allocate(size_t size);
void nxp_pages_free(void *pages, size_t size);
void *nxp_pages_reserve(size_t size);
bool nxp_pages_commit(void *pages, size_t size);
void nxp_pages_decommit(void *pages, size_t size);

/* A region is memory that a thread of the program takes piece by piece from inside a hook.
 *
 * The program may end that thread at any instruction with TerminateThread. Under Wine, a thread
 * that is ended inside VirtualAlloc leaves Wine's memory lock held, and the process hangs. So there
 * a region is committed whole, which costs nothing until it is touched, and taking calls nothing.
 * Giving back only counts: the writer clears the pages later. nxp_pages_free frees a region. */
void *nxp_region_reserve(size_t size);
bool nxp_region_take(void *pages, size_t size);
void nxp_region_give_back(size_t size);
void nxp_region_clear(void *pages, size_t size);

/* Counts bytes against NEXUS_PROFILE_MEMORY, for any thread. Taking fails if they would pass it. */
bool nxp_budget_take(size_t size);
void nxp_budget_return(size_t size);

/* Takes the page faults of new memory now, in order. */
void nxp_pages_touch(void *pages, size_t size);

/* Zeroed pieces of any size, for the holder of the lock. nxp_piece_free accepts NULL. */
void *nxp_piece_allocate(size_t size);
void nxp_piece_free(void *piece, size_t size);

/* Returns the pages behind the small pieces, all of which must be free. */
void nxp_pieces_release(void);

#endif
