/* The ids that a sample file defines, and its tree of frames. Private to this folder. */
#ifndef SAMPLES_FRAMES_H
#define SAMPLES_FRAMES_H

#include "ingest/samples/records.h"

/* A value in the maps of sample_records. Only frames use more than the id. */
typedef struct {
    int64_t id;
    uint32_t depth;
    bool profiler, orphaned;
} sample_row;

/* The row's id, or 0 if the number is not defined. */
int64_t sample_row_id(const pointer_map *map, uint64_t number);
/* Maps the number to the row that was just inserted, and returns its id. */
int64_t sample_row_keep(sample_records *records, pointer_map *map, uint64_t number);

/* Defines the frame of that number. */
const sample_row *sample_frames_add(sample_records *records, uint32_t number,
                                    const nxp_sampled_frame *frame);
bool sample_frames_apply(sample_records *records, byte_cursor *in);
/* The frame of that number, or a stand-in if its definition was lost. */
const sample_row *sample_frames_find(sample_records *records, uint32_t number);

#endif
