/* A hooked copy while it is being made, and the steps that make it, in their order.
 *
 * The original's sections keep their addresses. After them come the runtime's sections, the stubs,
 * the tables that replace the original's, and the table of sites. */
#ifndef IMAGE_REWRITE_COPY_H
#define IMAGE_REWRITE_COPY_H

#include "image/rewrite/frames.h"
#include "image/rewrite/plan.h"
#include "nxp_graft.h"

typedef struct {
    nxp_pe_function range;
    bool has_new_unwind; /* its unwind_rva is an offset in `tables` */
    nxp_graft_frame frame;
} copy_function;

typedef struct {
    const code_part *head;
    char *name;
    uint64_t stable_id;
    nxp_skip_reason reason; /* why it is skipped, or only counted */
    bool is_hooked;
    uint16_t frame_size; /* by which its stub lowers rsp for a site */
    size_t first_site, site_count;
} copy_procedure;

typedef struct {
    char name[8];
    uint32_t rva, size, flags;
    byte_buffer bytes;
} copy_section;

typedef struct {
    const pe_image *original;
    byte_buffer file; /* the original's bytes, with the changes made in place */
    full_header header;
    ARRAY_OF(copy_section) sections; /* the added ones */

    const pe_image *runtime;
    uint32_t runtime_shift; /* from its RVAs to the copy's */
    uint32_t hook_rva, flush_hook_rva, personality_rva;
    rva_list relocations; /* the added ones */

    uint32_t stubs_rva;
    byte_buffer stubs;
    byte_buffer exit_gates; /* nxp_graft_gate */
    ARRAY_OF(copy_procedure) procedures;
    ARRAY_OF(image_site) sites;

    /* NXP_HOOKED_SECTION, whose address is known only once the stubs are. */
    byte_buffer tables;
    rva_list table_links;           /* offsets of the words in it that hold offsets in it */
    nxp_pe_range recent_unwind[16]; /* places in it, for equal unwind data to share */
    size_t unwind_count;
    nxp_pe_function open_chain; /* what the stub's last range is chained to */
    ARRAY_OF(copy_function) functions;
} hooked_copy;

/* layout.c */
void copy_begin(hooked_copy *copy, const pe_image *original, const char *original_path);
/* The copy's bytes for a place in the original's sections or in an added one, or NULL. */
void *copy_at(hooked_copy *copy, uint32_t rva, size_t size);
uint32_t copy_next_rva(const hooked_copy *copy);
/* Takes the bytes. */
void copy_add_section(hooked_copy *copy, const char *name, uint32_t flags, byte_buffer *bytes);
/* Appends to `tables` at an aligned place, and returns its offset. */
uint32_t copy_add_table(hooked_copy *copy, const void *bytes, size_t size);
/* Fails, as format_check does, if the header has no room for the sections. */
bool copy_write(hooked_copy *copy, byte_buffer *file, error_info *error);
void copy_free(hooked_copy *copy);

/* graft.c: the first fails if the runtime is not what the build made, and the second, which adds
 * `tables` as a section, if the original's imports or TLS callbacks are damaged. */
bool graft_add_runtime(hooked_copy *copy, const pe_image *runtime);
bool graft_join_tables(hooked_copy *copy);

/* stubs.c: writes the procedure's stub and its gates. */
void stubs_add(hooked_copy *copy, copy_procedure *procedure, function_plan *plan);

/* unwind.c: says that the stub's next bytes find the frame so. Without a `primary`, they are a
 * function of their own. `reports` gives them the personality. */
void unwind_describe(hooked_copy *copy, const copy_procedure *procedure, const frame_state *state,
                     bool reports);
/* Ends the last range that was described. */
void unwind_end(hooked_copy *copy);
/* Adds the original's entries and its leaves, with the personality for timed procedures. */
void unwind_add_originals(hooked_copy *copy, const code_survey *survey);

/* table.c */
void table_add_section(hooked_copy *copy, const char *module_name);

static inline bool copy_is_timed(const copy_procedure *procedure)
{
    return procedure->is_hooked && !procedure->reason;
}

#endif
