/* Checks a PDB against its image, and reads the checksums of its source files. */
#ifndef IMAGE_PDB_H
#define IMAGE_PDB_H

#include "image/digest.h"
#include "image/pe.h"

#include <stdio.h>

typedef enum { PDB_MATCHES, PDB_OTHER_BUILD, PDB_DAMAGED } pdb_status;

/* The file's bytes are untrusted. Only one that matches adds to `checksums`, which starts empty. */
pdb_status pdb_read(FILE *file, uint64_t size, const pe_codeview *wanted,
                    source_checksums *checksums);

#endif
