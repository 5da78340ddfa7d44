/* Makes a hooked copy of a linked image, which then behaves as a -profile build does.
 *
 * The original's bytes are untrusted. Whatever is in doubt is left alone, and the copy's table says
 * why. */
#ifndef IMAGE_REWRITE_REWRITE_H
#define IMAGE_REWRITE_REWRITE_H

#include "image/debug_file.h"
#include "image/image.h"
#include "image/verify.h"
#include "support/rules/rules.h"

typedef struct {
    const char *path; /* of the original, absolute */
    const image_file *original;
    const debug_file *debug;
    const image_file *runtime; /* the DLL of nxp_graft.h */
    const rule_set *rules;
} rewrite_request;

/* Starts as {0}. The caller frees `file`. */
typedef struct {
    byte_buffer file;
    bool lost_signature;
    error_info naming; /* why the debug information gave no names, if it has a message */
} rewrite_result;

/* Only says whether the image is of a kind that can be hooked. */
bool rewrite_check(const char *name, const image_file *original, error_info *error);
bool rewrite_image(const rewrite_request *request, rewrite_result *result, error_info *error);

/* Checks that the copy's code does what the original's does, apart from its sites. */
void rewrite_verify(const image_file *copy, const image_file *original, verify_report *report);

#endif
