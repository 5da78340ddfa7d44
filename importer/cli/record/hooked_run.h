/* `record --instrument`: keeps hooked copies of a program and of the DLLs in its folder, in a
 * mirror of that folder in the cache. */
#ifndef NXPROF_HOOKED_RUN_H
#define NXPROF_HOOKED_RUN_H

#include "cli/instrument.h"
#include "cli/record/mirror.h"
#include "support/file.h"

/* Starts as {0}. */
typedef struct {
    bool is_wanted;
    instrumenter tool;
    const char *entry; /* its folder in the cache */
    file_lock *lock;
    folder_mirror mirror;
} hooked_run;

#define HOOKED_RUN_OPTIONS(run)                                                                    \
    {"instrument", NULL, "run hooked copies of the program and the DLLs beside it",                \
     .flag = &(run)->is_wanted},                                                                   \
        INSTRUMENT_RULE_OPTIONS(&(run)->tool)

/* If it is wanted, replaces `*program`, which it owns, by the path of its copy. */
bool hooked_run_prepare(hooked_run *run, char **program, error_info *error);
/* Gives the real folder what the program left in the mirror. */
void hooked_run_carry_over(const hooked_run *run);
void hooked_run_free(hooked_run *run);

#endif
