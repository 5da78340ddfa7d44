/* The steps of samples_join, in order. Each runs inside its transaction. Private to this folder. */
#ifndef SAMPLES_JOIN_H
#define SAMPLES_JOIN_H

#include "image/debug_file.h"
#include "ingest/store/store.h"
#include "support/map.h"

typedef struct {
    int64_t samples, waiting_samples;
    double running, waiting, squared; /* seconds, and the sum of the running samples' squares */
} sampled_time;

/* Of the thread whose id it has. */
typedef struct {
    int64_t thread_id;
    sampled_time self, inclusive, library;
} sampled_totals;

typedef struct {
    int64_t id;
    bool own;
    double squared_seconds; /* of its running samples as the top frame */
    uint32_t on_path;       /* how often it is on the stack that a walk of the tree is at */
    sampled_totals total;
} sample_code;

typedef struct {
    sample_code *code;
    bool is_part; /* called from the same code, it adds no frame */
} coded_address;

typedef struct sample_stack {
    int64_t id;
    struct sample_stack *parent, *first_child, *next_sibling;
    sample_code *code, *owner;
    uint32_t depth;
    bool first_of_code, first_of_edge; /* no stack beneath it has the same */
    sampled_totals total;
} sample_stack;

/* Set the first two fields, and zero the rest. */
typedef struct {
    trace_store *store;
    int64_t run_id;
    /* After join_load, codes and stacks are by their own ids. */
    pointer_map codes;       /* by a hash of what tells one from another */
    pointer_map addresses;   /* coded_address, by id */
    pointer_map stacks;      /* by the ids of the parent and the code */
    pointer_map frame_stack; /* borrows from `stacks`, by the frame's id */
    sample_stack *first_root;
} sample_join;

/* Reads the images that have addresses without a symbol. Returns whether any address changed. */
bool join_images(trace_store *store, int64_t run_id, const string_list *symbol_folders);
/* Fills nxp_source_digest for one of them. Sorts `files`, which are valid UTF-8. */
void sources_store(trace_store *store, const char *build_id, string_list *files,
                   const char *image_path, const debug_file *debug);
void join_codes(sample_join *join);
/* The root of stacks whose callers are not known. */
sample_code *join_unknown_callers(sample_join *join);
void join_stacks(sample_join *join);
/* In place of join_codes and join_stacks: reads the names that an earlier join made. */
void join_load(sample_join *join);
void join_totals(sample_join *join);
void join_free(sample_join *join);

/* Adds the samples after the given one to nxp_sample_frame_total. */
void join_add_frame_totals(trace_store *store, int64_t earlier_sample_id);

static inline uint64_t join_pair(int64_t first, int64_t second)
{
    return (uint64_t)first << 32 ^ (uint64_t)second;
}

#endif
