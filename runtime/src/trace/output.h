/* The open trace file and the buffer before it. For the holder of the lock.
 *
 * The buffer holds whole records, and after them at most one open event block. Writes name their
 * offset, so one that a killed thread may or may not have made can simply be made again. */
#ifndef NXP_OUTPUT_H
#define NXP_OUTPUT_H

#include "base/settings.h"
#include "hook/thread.h"
#include "nxp_payload.h"

enum {
    /* The most raw events that one batch takes, and the room that it may need. */
    NXP_BATCH_LENGTH = 4096,
    NXP_BATCH_ROOM = (3 * NXP_BATCH_LENGTH + 8 + NXP_PAYLOAD_FIELDS) * NXP_EVENT_MAX_SIZE,
};

typedef struct nxp_block {
    nxp_thread *thread; /* NULL if no block is open */
    uint64_t stack_id;  /* the one that runs at the end of the block so far */
    uint64_t size;      /* with its envelope and header */
    uint64_t count;
    uint64_t program_events; /* the hook events that it stands for */
    nxp_model model;
    nxp_payload_model payloads;
} nxp_block;

typedef struct nxp_output {
    HANDLE file; /* NULL if no trace is open, and INVALID_HANDLE_VALUE if it is kept in memory */
    uint8_t *buffer;
    uint64_t size;   /* of the whole records in the buffer */
    uint64_t offset; /* of the buffer in the file */
    uint64_t buffered_events;
    uint64_t lost_events;
    uint64_t capacity; /* of the buffer, which grows while writes are postponed */
    bool failed;
    _Atomic bool postponed;
    _Atomic bool in_routine_write;
    bool deletion_told;
    uint64_t counter; /* in the last file's name */
    /* The last event block in the buffer and in the file. On a full disk, TRACE_END replaces it. */
    struct {
        uint64_t offset;
        uint64_t events;
    } last_buffered, last_written;
    nxp_end_record end; /* of the last file */
    uint64_t end_offset;
    nxp_block block;
    wchar_t path[NXP_PATH_LENGTH];
} nxp_output;

/* Creates the next trace file or empties the history, or says why it cannot. */
bool nxp_output_open(void);

/* Appends a record: `fields`, then `text_size` bytes of text. */
void nxp_output_record(nxp_record_kind kind, const void *fields, size_t size, const char *text,
                       size_t text_size);

/* Makes the open block one of this thread and stack, with NXP_BATCH_ROOM free, and returns its end.
 */
uint8_t *nxp_output_block(nxp_thread *thread, uint64_t stack_id);

/* Journals the block's growth up to `end`. */
void nxp_output_extend_block(const uint8_t *end, uint64_t count, uint64_t program_events);
void nxp_output_close_block(void);

/* Hands everything to the file system. After a failure, all later events only count as lost. */
bool nxp_output_flush(void);

/* The same, unless writes are postponed. */
void nxp_output_flush_routinely(void);

/* For a module that comes or goes, and so cannot wait for a slow disk. It does not hold the lock.
 * While postponed, routine writes stay in memory, and one that is under way can be interrupted and
 * is made again later. */
void nxp_output_postpone(bool postponed);
void nxp_output_interrupt(void);

void nxp_output_count_lost(uint64_t events);

void nxp_output_free(void);

#endif
