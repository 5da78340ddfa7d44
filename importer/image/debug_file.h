/* Finds an image's debug information: DWARF in it, a PDB, or the file of a `.gnu_debuglink`. */
#ifndef IMAGE_DEBUG_FILE_H
#define IMAGE_DEBUG_FILE_H

#include "image/digest.h"
#include "image/pe.h"

#include <stdio.h>

typedef enum {
    DEBUG_NONE,       /* the image has none, and names no file */
    DEBUG_MISSING,    /* the file that it names is nowhere */
    DEBUG_MISMATCH,   /* only that of another build was found */
    DEBUG_UNREADABLE, /* a file of that name is damaged, or cannot be opened */
    DEBUG_INSIDE,
    DEBUG_PDB,
    DEBUG_LINKED,
} debug_kind;

typedef struct {
    debug_kind kind;
    char *path; /* the file that was found or refused, or the one that is missing; else NULL */
    char *name; /* what the image calls the file, without its folder; or NULL */
    source_checksums checksums; /* sorted */
} debug_file;

/* Looks beside `image_path`, where the linker wrote it, in `folders`, and where debuggers do. */
debug_file debug_file_find(const pe_image *image, const char *image_path,
                           const string_list *folders);
void debug_file_free(debug_file *file);

/* The two formats, whose bytes are untrusted. Only a PDB that matches, and so gives DEBUG_PDB, adds
 * to `checksums`, which starts empty. From damaged DWARF the second takes what it can. */
debug_kind pdb_read(FILE *file, uint64_t size, const pe_codeview *wanted,
                    source_checksums *checksums);
void dwarf_add_checksums(const pe_image *image, source_checksums *checksums);

#endif
