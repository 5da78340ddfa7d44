/* The tree of the stacks that were seen in one process. Equal stacks share their frames. */
#ifndef SAMPLER_FRAMES_H
#define SAMPLER_FRAMES_H

#include "stacks/unwind.h"

typedef struct frame {
    struct frame *caller;
    struct frame *next_in_bucket;
    module *module;
    image_export *name;
    image_export *entry; /* the export by which this stack came into the module, if known */
    uint32_t rva, function_rva;
    uint8_t naming, flags; /* as in nxp_sampled_frame */
    bool in_profiler;      /* this frame is the runtime's, or one of its callers is */
    bool is_marked;
    file_id written;
} frame;

typedef struct {
    frame **buckets;
    size_t bucket_count, count;
} frame_table;

/* Returns the innermost frame. */
frame *frames_intern(frame_table *table, module_list *modules, const unwound_stack *stack,
                     uint64_t now);

/* names.c. Sets the name, naming and entry of a new frame in a module, and a leaf's function_rva.
 * `called` is that of the caller's unwound_frame. */
void names_choose(frame *added, module_list *modules, uint64_t called, uint64_t now);

/* To bound the memory, mark each stack that is still needed, and sweep the rest away. */
void frames_mark(frame *innermost);
void frames_sweep(frame_table *table);
void frames_free(frame_table *table);

#endif
