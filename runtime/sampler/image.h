/* A copy of an image that another process has loaded, fetched a page at a time.
 *
 * The file is never opened, so the program can still replace or delete it. Nothing in the copy is
 * trusted. */
#ifndef SAMPLER_IMAGE_H
#define SAMPLER_IMAGE_H

#include "base.h"
#include "nxp_sample.h"

/* The id that something got in the sample file with the serial number `file`. */
typedef struct {
    uint32_t file, id;
} file_id;

typedef struct {
    uint32_t rva;
    const char *name;
    file_id written;
} image_export;

/* The beginning of an UNWIND_INFO. Two-byte codes follow. */
typedef struct {
    uint8_t version : 3, flags : 5;
    uint8_t prologue_size, code_count;
    uint8_t frame_register : 4, frame_offset : 4;
} unwind_info;

static inline bool unwind_has_frame(const unwind_info *info)
{
    return info->code_count || info->flags & UNW_FLAG_CHAININFO;
}

typedef struct {
    HANDLE process;
    uint64_t base;
    uint32_t size;
    uint8_t *copy; /* `size` bytes of address space, laid out as in the process */
    bool *has_page;
    const IMAGE_SECTION_HEADER *sections;
    uint32_t section_count;
    uint32_t header_rva;   /* of the IMAGE_NT_HEADERS64 */
    uint32_t codeview_rva; /* of the RSDS record, or 0 */
    IMAGE_DATA_DIRECTORY function_table, export_table;
    RUNTIME_FUNCTION *functions;  /* the function table; NULL until first needed */
    struct frame_layout *layouts; /* those that epilogue_find has kept, or NULL */
    image_export *exports;        /* by RVA, one for each; NULL until first needed */
    uint32_t export_count;
} remote_image;

/* Fills in all of `identity` but its id and time. Close the image even after a failure. */
bool image_open(remote_image *image, HANDLE process, uint64_t base, nxp_sample_module *identity);
void image_close(remote_image *image);
/* Whether the process still has this very build at the address. */
bool image_is_unchanged(const remote_image *image);

/* NULL if the bytes lie outside the image or cannot be read. */
void *image_at(remote_image *image, uint64_t rva, uint64_t size);
const char *image_pdb_path(remote_image *image);
const IMAGE_SECTION_HEADER *image_section_at(const remote_image *image, uint32_t rva);
bool image_section_is(const IMAGE_SECTION_HEADER *section, const char *name);

/* The last entry of .pdata that begins at or before `rva`. It need not cover it. */
RUNTIME_FUNCTION *image_function_before(remote_image *image, uint32_t rva);
/* The entry that has the unwind data for `rva`, or NULL. */
RUNTIME_FUNCTION *image_function_at(remote_image *image, uint32_t rva);
/* NULL if it cannot be read. */
const unwind_info *image_unwind_info(remote_image *image, const RUNTIME_FUNCTION *entry);
/* Where the function begins that `entry` is a part of, or 0 if its unwind data is bad. Fetches all
 * of that data. */
uint32_t image_function_start(remote_image *image, const RUNTIME_FUNCTION *entry);
/* The last export of code at or before `rva`. */
image_export *image_export_before(remote_image *image, uint32_t rva);

#endif
