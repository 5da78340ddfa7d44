/* Contract: the events that describe allocations. Their encoding is that of nxp_payload.h.
 *
 * Memory is given up after its event, and taken before its event. So across threads the order of
 * the times is the order in which an address changed hands. An event's key is its
 * stack, or 0 if that could not be stored. Needs no C library. */
#ifndef NXP_HEAP_H
#define NXP_HEAP_H

#include "nxp_payload.h"

#define NXP_HEAP_KIND(number, ...) (NXP_PAYLOAD_KIND(number, __VA_ARGS__) | NXP_PAYLOAD_COARSE)

enum {
    NXP_HEAP_FIRST_NUMBER = 16,
    NXP_HEAP_LAST_NUMBER = 27,

    /* An address and a size, and an address alone. */
    NXP_HEAP_ALLOCATED = NXP_HEAP_KIND(16, NXP_FIELD_ADDRESS, NXP_FIELD_REPEATED),
    NXP_HEAP_FREEING = NXP_HEAP_KIND(17, NXP_FIELD_ADDRESS),
    /* A reallocation gives up one address and takes another, so it has two events. The second has
     * the stack of both, and is missing if it failed. */
    NXP_HEAP_RESIZING = NXP_HEAP_KIND(18, NXP_FIELD_ADDRESS),
    NXP_HEAP_RESIZED = NXP_HEAP_KIND(19, NXP_FIELD_ADDRESS, NXP_FIELD_REPEATED),
    /* The thread's next block is padded for alignment. The field is one more than the size that the
     * program asked for, or 0 to withdraw the request. It has no stack. */
    NXP_HEAP_ASKING = NXP_HEAP_KIND(20, NXP_FIELD_PLAIN),

    /* nxp_allocated and nxp_freed. */
    NXP_HEAP_POOL_ALLOCATED = NXP_HEAP_KIND(21, NXP_FIELD_ADDRESS, NXP_FIELD_REPEATED),
    NXP_HEAP_POOL_FREEING = NXP_HEAP_KIND(22, NXP_FIELD_ADDRESS),

    /* VirtualAlloc and VirtualFree: a range of pages, some of which may be in that state already.
     */
    NXP_HEAP_COMMITTED = NXP_HEAP_KIND(23, NXP_FIELD_ADDRESS, NXP_FIELD_PLAIN),
    NXP_HEAP_DECOMMITTING = NXP_HEAP_KIND(24, NXP_FIELD_ADDRESS, NXP_FIELD_PLAIN),
};

/* A definition whose presence says that allocations were recorded, even if there were none. */
enum { NXP_DEFINITION_HEAP = 16 };

#endif
