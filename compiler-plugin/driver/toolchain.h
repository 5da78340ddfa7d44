/* The user's Clang, our own installed files, and the route that joins the two. */
#ifndef DRIVER_TOOLCHAIN_H
#define DRIVER_TOOLCHAIN_H

#include "driver/request.h"

/* Starts as {0}, and owns its strings. Each is NULL until it is known. */
typedef struct {
    char *clang;
    char *prefix;       /* of our installation */
    char *clang_folder; /* where the compiler really is, behind any link or wrapper */
    unsigned version;   /* major */
    pass_route route;
    char *front_end;    /* the plugin for long names, on either route, if one fits */
    char *plugin;       /* on the plugin route */
    char *llvm_library; /* on the bitcode route */
} toolchain;

/* Sets `clang`, which is all that a command without -profile needs. */
bool toolchain_find_clang(toolchain *tools, const request *command, error_info *error);
/* Sets the rest. It starts no process for a Clang that a plugin was built for. */
bool toolchain_choose_route(toolchain *tools, const request *command, error_info *error);
/* For the caller to free. */
char *toolchain_runtime(const toolchain *tools, bool is_msvc);
void toolchain_free(toolchain *tools);

#endif
