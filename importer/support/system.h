/* The program's surroundings: its arguments, its variables, the clocks and shared libraries. */
#ifndef SUPPORT_SYSTEM_H
#define SUPPORT_SYSTEM_H

#include "support/list.h"

#include <stdint.h>

#ifdef _WIN32
#define HOST_IS_WINDOWS 1
#define HOST_EXE_SUFFIX ".exe"
#define HOST_PATH_SEPARATOR ';'
#else
#define HOST_IS_WINDOWS 0
#define HOST_EXE_SUFFIX ""
#define HOST_PATH_SEPARATOR ':'
#endif

/* The first call in main. Names the program for messages; on Windows it also swaps in UTF-8
 * arguments and readies the standard streams for UTF-8. program_finish is the last call. */
void program_start(const char *name, int *argc, char ***argv);

/* A copy for the caller to free, or NULL if the variable is unset. */
char *environment_get(const char *name);
/* Whether it is set to anything but nothing or "0". */
bool environment_is_on(const char *name);
/* Adds the name of each variable that starts with `prefix`, in any case. */
void environment_names(const char *prefix, string_list *names);

uint64_t clock_monotonic_ns(void);
/* Since 1970, UTC. */
int64_t clock_epoch_ms(void);

/* A bare name is looked for as the system does; on Windows that is beside this program, then on
 * PATH, and never in the current folder. A library stays loaded until the program ends. */
typedef struct shared_library shared_library;

bool library_open(const char *name, shared_library **library, error_info *error);
/* NULL if it has no such symbol. */
void *library_symbol(shared_library *library, const char *name);
/* The file that was loaded, for the caller to free. */
char *library_path(shared_library *library);

#endif
