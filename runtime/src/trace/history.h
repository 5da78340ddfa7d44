/* Holds the latest part of the open trace in memory, for NEXUS_PROFILE_KEEP and flight mode.
 *
 * Now and then the writer makes a cut: it adds a preamble, which defines the live threads again and
 * gives every stack its open frames, so that a trace can begin there. The history starts at a cut.
 * Of what is older, only the records that later ones refer to stay. For the holder of the lock. */
#ifndef NXP_HISTORY_H
#define NXP_HISTORY_H

#include "base/base.h"
#include "nxp_trace.h"

/* Whole records. */
typedef struct nxp_chunk {
    struct nxp_chunk *next;
    uint64_t size;
    uint64_t cut_time; /* 0 unless it is part of a preamble */
    uint8_t bytes[];
} nxp_chunk;

typedef struct nxp_history {
    nxp_chunk *first;
    nxp_chunk *last;
    nxp_chunk *start;   /* the first chunk of that cut, or NULL while nothing has been dropped */
    nxp_chunk *thinned; /* the last of the chunks that hold only lasting records, or NULL */
    uint64_t offset;    /* in the whole trace, of the next byte */
    uint64_t bytes;     /* of memory */
    uint64_t cut_time;  /* not 0 while a preamble is being added */
    uint64_t last_cut_time;
    uint64_t last_cut_offset;
    bool cut_short; /* the start was last moved for want of memory */
} nxp_history;

/* Adds those of the bytes that it lacks. They begin at `offset` in the whole trace. */
bool nxp_history_add(uint64_t offset, const uint8_t *bytes, size_t size);

bool nxp_history_wants_cut(void);

/* Moves the start up to the latest cut that leaves enough time, or that frees enough memory. */
void nxp_history_trim(void);

uint64_t nxp_history_start(void);
void nxp_history_clear(void);

/* Steps through a chunk. Start with NULL. */
NXP_INLINE nxp_envelope *nxp_chunk_next(nxp_chunk *chunk, nxp_envelope *record)
{
    uint8_t *next = record ? (uint8_t *)record + record->size : chunk->bytes;

    return next < chunk->bytes + chunk->size ? (nxp_envelope *)next : NULL;
}

#endif
