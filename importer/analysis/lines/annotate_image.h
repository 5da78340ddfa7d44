/* Finds the very build that a procedure was recorded in, and reads its lines. */
#ifndef NXPROF_ANNOTATE_IMAGE_H
#define NXPROF_ANNOTATE_IMAGE_H

#include "analysis/lines/heat.h"
#include "analysis/run.h"

/* Starts as {0}. */
typedef struct {
    const char *path;
    image_file file;
    const image_procedure *procedure; /* NULL for code that is not instrumented */
    size_t builds;                    /* that hold the procedure in this run */
    heat_span heat;                   /* the part that is in this build */
    debug_file debug;
    const char *no_code; /* why there is no image, though the recording has lines; or NULL */
} annotated_image;

/* `given` is the user's choice of file, or NULL. `folders` are further places for it and for its
 * debug information. Heat that the import could not give lines gets them now, if it can. */
bool annotated_image_open(loaded_run *run, const profile_procedure *subject, heat_span heat,
                          const char *given, const string_list *folders, annotated_image *image,
                          error_info *error);
void annotated_image_close(annotated_image *image);

#endif
