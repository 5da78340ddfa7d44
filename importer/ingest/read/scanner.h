/* Splits a trace or a sample file into whole records, and steps over damage where it can. */
#ifndef READ_SCANNER_H
#define READ_SCANNER_H

#include "ingest/read/source.h"
#include "nxp_sample.h"
#include "support/cursor.h"

typedef struct {
    trace_source source;
    bool is_samples;
    union {
        nxp_header_record header; /* of a trace; format 2 leaves the fields after start_time 0 */
        nxp_sample_header samples;
    };
    char *program;         /* the path that follows the header of samples */
    uint64_t offset;       /* of the next record; set it to continue an earlier scan */
    uint64_t next_good;    /* the record that the latest search found */
    uint64_t wasted_bytes; /* checksummed in vain by searches */
} trace_scanner;

typedef enum {
    SCAN_RECORD,
    SCAN_DAMAGE, /* bytes were stepped over, and the scan can go on */
    /* The rest end the scan, and leave `offset` where a longer file would continue. */
    SCAN_END,          /* the file ends between two records */
    SCAN_CUT,          /* it ends inside a record, or in zeros */
    SCAN_DAMAGED_TAIL, /* no whole record is left */
    SCAN_REFUSED,      /* what is left cannot be split into records: see the error */
    SCAN_FAILED,       /* the file could not be read: see the error */
} scan_status;

typedef struct {
    uint64_t offset;
    uint16_t kind;
    byte_cursor payload; /* valid until the source is next read */
} scanned_record;

/* Reads and checks the header. Takes `file`, and keeps `error` for later failures, whose messages
 * need the file's name put before them. Close the scanner either way. */
bool scanner_open(trace_scanner *scanner, FILE *file, uint64_t size, bool is_samples,
                  error_info *error);
void scanner_close(trace_scanner *scanner);

/* Always sets the record's offset. */
scan_status scanner_next(trace_scanner *scanner, scanned_record *record);

#endif
