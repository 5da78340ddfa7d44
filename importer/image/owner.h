/* Finds the function that an address belongs to. It never settles for the nearest name. */
#ifndef IMAGE_OWNER_H
#define IMAGE_OWNER_H

#include "image/names.h"

typedef struct {
    uint32_t start_rva, end_rva; /* of the piece of code that holds the address */
    uint32_t function_rva;       /* the function's entry: elsewhere for a cold part or a funclet */
    const image_name *name;      /* of that entry, or NULL */
} code_owner;

/* False if the address is in no code that can be told apart. */
bool owner_find(const image_file *image, const image_names *names, uint32_t rva, code_owner *owner);

#endif
