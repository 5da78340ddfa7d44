/* Decodes a record of either format into format 3's structures, with its text in valid UTF-8. */
#ifndef READ_RECORD_H
#define READ_RECORD_H

#include "ingest/read/format2.h"
#include "ingest/read/scanner.h"
#include "nxp_waits.h"

/* Where a procedure's strings are. Any other record has at most one, the first. */
enum { TEXT_NAME, TEXT_LINKAGE_NAME, TEXT_UNIT, TEXT_SOURCE_FILE, TEXT_COUNT };

typedef struct {
    size_t fixed_bytes; /* 0 for a kind that the format does not have */
    unsigned strings;
} record_shape;

/* Starts as {0}, and can be decoded into again and again. */
typedef struct {
    union {
        nxp_module_record module;
        nxp_unload_record unload;
        nxp_procedure_record procedure;
        nxp_thread_record thread;
        nxp_thread_name_record thread_name;
        nxp_thread_end_record thread_end;
        nxp_events_record events;
        format2_block calls;
        nxp_gap_record gap;
        nxp_clock_record clock;
        nxp_counting_record counting;
        nxp_exception_record exception;
        nxp_process_record process;
        nxp_ending_record ending;
        nxp_notice_record notice;
        nxp_text_record note;
        nxp_definition_record definition;
        nxp_settled_record settled;
        nxp_open_wait_record open_wait;
        nxp_end_record end;
    };
    uint32_t format2_flags;       /* of a thread or a gap */
    const char *text[TEXT_COUNT]; /* NULL where the record has none */
    byte_cursor rest;             /* events, calls or a definition, borrowed from the scanner */
    byte_buffer storage[TEXT_COUNT];
} trace_record;

typedef enum {
    RECORD_DECODED,
    RECORD_UNKNOWN,   /* not a kind of this format */
    RECORD_MALFORMED, /* too short for its fields */
    RECORD_LONG_TEXT, /* a string is past LIMIT_TEXT_BYTES */
} record_status;

record_status record_decode(unsigned format, const scanned_record *scanned, trace_record *record);
void record_free(trace_record *record);

#endif
