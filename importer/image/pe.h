/* Reads a Win64 x86-64 image from its file's bytes, which are untrusted and stay borrowed. */
#ifndef IMAGE_PE_H
#define IMAGE_PE_H

#include "nxp_pe.h"
#include "support/cursor.h"
#include "support/list.h"

typedef struct {
    char name[24];        /* a longer one is cut */
    size_t header_offset; /* in the file */
    uint32_t rva, size;
    byte_cursor bytes; /* the part of `size` that the file holds */
    bool executable;
} pe_section;

typedef struct {
    nxp_pe tables;
    byte_cursor file;
    uint32_t time_date_stamp, size_of_image;
    ARRAY_OF(pe_section) sections; /* ascending, and apart */
} pe_image;

typedef struct {
    uint32_t start_rva, end_rva;
    uint8_t prologue_size;
    uint32_t entry_rva; /* where its chain of pieces starts; only pe_function_around sets it */
} pe_function;

typedef struct {
    const uint8_t *guid; /* 16 bytes */
    uint32_t age;
    const char *pdb_path; /* can be empty */
} pe_codeview;

/* The error reads on from the file's name: "is cut short...". Close the image either way. */
bool pe_parse(const void *bytes, size_t size, pe_image *image, error_info *error);
void pe_close(pe_image *image);

const pe_section *pe_section_named(const pe_image *image, const char *name);
/* No bytes if there is no such section. */
byte_cursor pe_section_bytes(const pe_image *image, const char *name);
const pe_section *pe_section_at(const pe_image *image, uint32_t rva);
/* The bytes from `rva` to the end of its section, or a failed cursor. */
byte_cursor pe_bytes_at(const pe_image *image, uint32_t rva);

/* The function table's entry that starts at `rva`, with the pieces chained on after it. */
bool pe_function_at(const pe_image *image, uint32_t rva, pe_function *function);
/* The entry that covers `rva`. If none does, the range is the gap between those around it. */
bool pe_function_around(const pe_image *image, uint32_t rva, pe_function *function);
/* The first CodeView record. Without one, `guid` is NULL. */
bool pe_debug_codeview(const pe_image *image, pe_codeview *codeview);

#endif
