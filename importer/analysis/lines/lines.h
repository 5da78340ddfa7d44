/* A procedure's source, with the heat of each line.
 *
 *     heat_load(input, profile, &heat);
 *     lines_list(input, heat_of(&heat, procedure), &(lines_request){procedure}, &listing);
 *
 * All text is valid UTF-8 from the user's files, and can hold control characters. */
#ifndef ANALYSIS_LINES_H
#define ANALYSIS_LINES_H

#include "analysis/lines/heat.h"
#include "analysis/lines/lines_text.h"

/* All borrowed. Only `procedure` is needed. */
typedef struct {
    const profile_procedure *procedure;
    const char *source;      /* the file, or a tree to look in before the current folder */
    const char *image_path;  /* of its image on this host, which is known to be the build */
    const debug_file *debug; /* of that image */
} lines_request;

typedef struct {
    int64_t number;
    const char *text; /* without its end, and with spaces for tabs; NULL without the file */
    heat_time time;   /* with all that was inlined there */
    /* Only in `elsewhere`, and borrowed from the heat. */
    const char *file, *inlined_name; /* the name is NULL for own code that stands in another file */
} listed_line;

typedef ARRAY_OF(listed_line) listed_lines;

typedef struct {
    const char *path;       /* of the source on this host, or NULL */
    listed_lines lines;     /* the whole body; without the source, just the lines that have heat */
    listed_lines elsewhere; /* running time in inlined code by its own lines, hottest first */
    heat_time total;        /* all of the procedure's */
    heat_time unplaced;     /* the part that has no line, or one outside `lines` */
    bool has_lines;         /* debug information placed some of the heat */
    bool is_likely;         /* in spite of `doubt`, the files' times speak for the text */
    /* Sentences for people, or NULL. */
    const char *no_source; /* why there is no text */
    const char *doubt;     /* why the text may not be the one that was built */
    const char *no_lines;  /* why its heat has no lines, and what to do */
} source_listing;

void lines_list(const run_input *input, heat_span heat, const lines_request *request,
                source_listing *listing);
void lines_free(source_listing *listing);

#endif
