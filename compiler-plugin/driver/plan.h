/* What Clang would do for a command, as `clang -###` tells it. */
#ifndef DRIVER_PLAN_H
#define DRIVER_PLAN_H

#include "driver/toolchain.h"

/* Starts as {0}. The jobs' temporary files are in the scratch folder. */
typedef struct {
    ARRAY_OF(string_list) jobs;
    char *target;            /* NULL if there are no jobs */
    byte_buffer diagnostics; /* what Clang's driver had to say */
} build_plan;

/* Of the command that compose_command makes. If Clang refuses it, its diagnostics are printed. */
bool plan_make(build_plan *plan, const request *command, const toolchain *tools,
               const string_list *extra, error_info *error);
/* The job that links, or NULL. */
const string_list *plan_link_job(const build_plan *plan);
/* The index of the last argument that is `word`, or 0. */
size_t job_find(const string_list *job, const char *word);
/* Whether it takes link.exe's options, as lld-link does too. */
bool job_links_as_microsoft(const string_list *job);
/* The file that a job writes, or NULL. */
const char *job_output(const string_list *job);
void plan_free(build_plan *plan);

#endif
