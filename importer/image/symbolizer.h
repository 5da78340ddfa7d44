/* Source lines for an image's addresses, from LLVM's llvm-symbolizer. */
#ifndef IMAGE_SYMBOLIZER_H
#define IMAGE_SYMBOLIZER_H

#include "image/debug_file.h"
#include "image/image.h"

/* For hints. */
#define SYMBOLIZER_ADVICE                                                                          \
    "install LLVM (Debian: apt install llvm-19), or set NEXUS_SYMBOLIZER to llvm-symbolizer"
#define SYMBOLIZER_DEBUG_FLAGS "compile and link with -g (with nxcl: /Z7, and /DEBUG to link)"

/* The strings are valid UTF-8. All are NULL if the debug information does not cover the address. */
typedef struct {
    uint32_t rva;
    char *function;     /* the one that was compiled: trust it only from a PDB or symbolizer_name */
    char *inlined_name; /* demangled; NULL for the function's own code */
    char *file;
    char *outer_file; /* with outer_line, the function's own line: where an inlined call stands */
    uint32_t line, outer_line; /* 0 for code that the compiler gave no line */
} source_place;

typedef ARRAY_OF(source_place) source_places;

/* NEXUS_SYMBOLIZER, or else the one beside NEXUS_CLANG, or else the newest on PATH. The caller
 * frees the path. */
bool symbolizer_find(char **program, error_info *error);
/* Runs it and appends its output. `arguments` starts with the program. */
bool symbolizer_ask(const string_list *arguments, byte_buffer *answer, error_info *error);
/* Runs it, and appends its version and its path. */
bool symbolizer_describe(byte_buffer *description, error_info *error);

/* Fills in places of which only `rva` is set. `debug` is what debug_file_find found. The error has
 * a hint unless the symbolizer ran and could not read the file. */
bool symbolizer_resolve(const image_file *image, const char *image_path, const debug_file *debug,
                        source_places *places, error_info *error);
/* The same, with the plain names that the debug information has. Asked for symbols, LLVM gives the
 * function the nearest one in the image's table, which can be another function's. */
bool symbolizer_name(const image_file *image, const char *image_path, const debug_file *debug,
                     source_places *places, error_info *error);
void source_place_free(source_place *place);
void source_places_free(source_places *places);

#endif
