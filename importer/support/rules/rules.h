/* Which functions the user wants. The pass and `nxprof instrument` apply the same rules.
 *
 * Order does not matter: an exclusion always wins, and any inclusion leaves out all the rest. */
#ifndef SUPPORT_RULES_H
#define SUPPORT_RULES_H

#include "support/list.h"

#include <stdint.h>

/* With this attribute on every function, Clang was also told to put RULES_WANTED_ATTRIBUTE on all
 * but those declared no_instrument_function. Nothing else in the IR tells them apart. */
#define RULES_SURVEYED_ATTRIBUTE "nxprof-surveyed"
#define RULES_WANTED_ATTRIBUTE "fentry-call"

/* On every function of a compile that gives only inline ones a COMDAT section. */
#define RULES_SHARED_SECTION_ATTRIBUTE "nxprof-shared-section"

/* Starts as {0}. */
typedef struct {
    string_list includes, excludes;
    uint32_t min_size;
} rule_set;

/* Adds "include GLOB", "exclude GLOB" or "min-size N". */
bool rules_add(rule_set *rules, const char *line, error_info *error);
/* `names` are the function's spellings, and end with NULL. */
bool rules_allow(const rule_set *rules, const char *const *names, const char *path);
void rules_free(rule_set *rules);

#endif
