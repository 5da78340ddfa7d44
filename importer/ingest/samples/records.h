/* Stores the records of one sample file. Private to this folder. */
#ifndef SAMPLES_RECORDS_H
#define SAMPLES_RECORDS_H

#include "ingest/read/scanner.h"
#include "ingest/store/store.h"
#include "nxp_sample.h"
#include "support/map.h"

/* More than any name, and than all but the rarest paths. Many rows can repeat one text. */
enum { SAMPLE_TEXT_BYTES = 4096 };

/* What goes into the file's row at the next commit. The sums are since the last one. */
typedef struct {
    uint64_t samples, missed_samples, damaged_bytes;
    uint64_t paused_ticks, held_ticks, writer_ticks, missed_ticks, starved_ticks, stackless_ticks;
    uint64_t last_qpc;
} sample_tally;

/* Set the first two fields, and zero the rest. */
typedef struct {
    trace_store *store;
    unsigned format;
    int64_t file_id;
    pointer_map modules, threads, exports; /* the ids of rows, by their numbers in the file */
    pointer_map addresses;                 /* the same, by a hash */
    pointer_map frames;                    /* sample_frame, by number */
    uint64_t next_sequence;
    sample_tally tally;
    bool ended;
} sample_records;

/* Loads what an earlier import of the file defined. */
void sample_records_resume(sample_records *records);
/* False if the record is malformed. It is then stored in part, or not at all. */
bool sample_records_apply(sample_records *records, const scanned_record *record);
void sample_records_free(sample_records *records);

/* A frame's row of nxp_sample_frame. */
typedef struct {
    int64_t id;
    uint32_t depth;
    bool profiler, orphaned;
} sample_frame;

/* Defines the frame of that number. */
const sample_frame *sample_frames_add(sample_records *records, uint32_t number,
                                      const nxp_sampled_frame *frame);
/* The frame of that number, or a stand-in if its definition was lost. */
const sample_frame *sample_frames_find(sample_records *records, uint32_t number);

#endif
