/* Contract: between `nxprof instrument` and the runtime that it grafts onto a copy of an image.
 *
 * The runtime is linked as a DLL that nobody loads. The rewriter appends that DLL's sections to the
 * copy, joins its imports, relocations, unwind data and TLS callbacks to the copy's, and makes each
 * pointer to the DLL's first byte point to the copy's. */
#ifndef NXP_GRAFT_H
#define NXP_GRAFT_H

#include <stdint.h>

/* The DLL's one export, an nxp_graft. */
#define NXP_GRAFT_SYMBOL "nxp_graft_v1"

/* One for each entry of the copy's function table, in the same order. */
typedef struct nxp_graft_frame {
    uint32_t procedure_rva;   /* the code of the timed procedure that it is a part of, or 0 */
    int32_t site_offset;      /* from the establisher frame to rsp at the procedure's sites */
    uint32_t own_handler_rva; /* the language handler that the personality has replaced, or 0 */
    uint32_t own_flags;       /* UNW_FLAG_EHANDLER and UNW_FLAG_UHANDLER, as that one had them */
} nxp_graft_frame;

/* What a jump to an exit's stub has replaced. A process that only counts puts it back. */
typedef struct __attribute__((packed)) nxp_graft_gate {
    uint32_t rva;
    uint8_t bytes[5];
} nxp_graft_gate;

typedef struct nxp_graft {
    /* Addresses, which the rewriter reads. */
    uint64_t hook, flush_hook, personality;
    /* RVAs in the copy, which the rewriter writes. */
    uint32_t own_entry_rva, frames_rva, gates_rva, gate_count;
} nxp_graft;

#endif
