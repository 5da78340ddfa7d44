/* Names for an image's addresses: its procedures, imports, exports and COFF symbols. */
#ifndef IMAGE_NAMES_H
#define IMAGE_NAMES_H

#include "image/image.h"

typedef enum { NAME_PROCEDURE, NAME_IMPORT, NAME_EXPORT, NAME_SYMBOL } name_source; /* best first */

typedef struct {
    uint32_t rva; /* first, for nxp_pe_rank; for an import, of its slot in the address table */
    name_source source;
    const char *text; /* borrowed from the image, and not always terminated */
    int length;
    const image_procedure *procedure; /* or NULL */
    bool is_function;                 /* by the type of a COFF symbol for this address */
} image_name;

typedef ARRAY_OF(image_name) image_names;

/* Takes what it can from damaged tables. Release with ARRAY_FREE. */
void names_collect(const image_file *image, image_names *names);
/* The best name for exactly this address, or for the slot that a thunk there jumps through. */
const image_name *names_find(const image_file *image, const image_names *names, uint32_t rva);
/* The index of the first name past this address, which can be the count. */
size_t names_after(const image_names *names, uint32_t rva);
/* The name as the linker has it, for the caller to free. */
char *names_symbol(const image_name *name);

#endif
