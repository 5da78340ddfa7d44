/* A driver's command line: our own flags, and the little that we need to know about Clang's. */
#ifndef DRIVER_REQUEST_H
#define DRIVER_REQUEST_H

#include "driver/response.h"

typedef enum { MODE_C, MODE_CXX, MODE_CL } driver_mode;
typedef enum { ROUTE_AUTOMATIC, ROUTE_PLUGIN, ROUTE_BITCODE } pass_route;

/* Starts as {0} with a mode, and owns everything. */
typedef struct {
    driver_mode mode;
    quoting_style quoting;
    string_list arguments; /* Clang's: all but our flags */
    string_list options;   /* those that are options, from response files too, without values */
    char *compile_entry;   /* the file that -MJ names, or NULL */

    bool profile, probe;
    pass_route route;
    char *clang;            /* from -profile-clang, or NULL */
    string_list rules;      /* lines for rules_add */
    string_list list_files; /* where some of them came from */
} request;

bool request_parse(request *out, int argc, char **argv, error_info *error);
/* Whether Clang gets any of these options, which end with NULL. Write cl's with a dash. */
bool request_has(const request *command, ...) __attribute__((sentinel));
/* Whether Clang gets `option`, and no `opposite` after it. */
bool request_chooses(const request *command, const char *option, const char *opposite);
/* True only when the command is sure not to link. */
bool request_stops_before_link(const request *command);
void request_free(request *command);

/* flags.c: the -profile flags. */
extern const char flags_help[];

/* Its value may be the next argument, so that a build tool can put us before its compiler. */
#define FLAG_CLANG "-profile-clang"

bool flags_is_ours(const char *word);
bool flags_apply(request *command, const char *word, error_info *error);
bool flags_set_clang(request *command, const char *program, error_info *error);

#endif
