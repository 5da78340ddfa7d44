/* A program or DLL on disk, with the procedures and sites of its .nxprof section. */
#ifndef IMAGE_IMAGE_H
#define IMAGE_IMAGE_H

#include "image/pe.h"
#include "nxp_image.h"
#include "support/buffer.h"

typedef struct {
    uint32_t rva;
    uint32_t procedure_rva;
    nxp_entry_type type;
} image_site;

/* The strings point into the file, and may hold any bytes. */
typedef struct {
    uint32_t entry_rva, code_rva;
    uint64_t stable_id;
    uint32_t line;
    uint16_t flags;
    bool skipped;
    nxp_skip_reason skip_reason; /* if it is not skipped, why it is only counted */
    const char *name, *linkage_name, *unit, *source_file;
    const image_site *sites; /* by address */
    size_t site_count;
} image_procedure;

typedef struct {
    byte_buffer contents;
    pe_image pe;
    bool has_table;
    uint64_t build_id;
    ARRAY_OF(image_procedure) procedures; /* by code address */
    ARRAY_OF(image_site) sites;
    ARRAY_OF(image_procedure) zones; /* in the table's order; their sites are their functions' */
    size_t skipped_count, untimed_count;
    /* Of a hooked copy. The path points into the file, and is NULL for any other image. */
    const char *original_path;
    uint64_t original_hash;
} image_file;

/* Both start from an image of {0}, which is to be closed either way. */
bool image_open(const char *path, image_file *image, error_info *error);
/* Borrows the bytes. `name` is for errors. */
bool image_parse(const char *name, const void *bytes, size_t size, image_file *image,
                 error_info *error);
void image_close(image_file *image);

/* The procedure's site at `rva`, or NULL. */
const image_site *image_site_at(const image_procedure *procedure, uint32_t rva);
/* Why a procedure is skipped or only counted. */
typedef struct {
    const char *word; /* stable, for programs */
    const char *text;
} image_reason;

image_reason image_reason_of(const image_procedure *procedure);
const char *image_site_name(nxp_entry_type type);

#endif
