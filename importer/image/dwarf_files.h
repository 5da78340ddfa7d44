/* Reads the checksums of source files from an image's DWARF. Only version 5 has them. */
#ifndef IMAGE_DWARF_FILES_H
#define IMAGE_DWARF_FILES_H

#include "image/digest.h"
#include "image/pe.h"

/* Takes what it can from damaged tables. */
void dwarf_add_checksums(const pe_image *image, source_checksums *checksums);

#endif
