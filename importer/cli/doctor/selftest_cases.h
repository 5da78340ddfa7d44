/* What `nxprof selftest` runs, and what must come of it. The programs are runtime/selftest. */
#ifndef NXPROF_SELFTEST_CASES_H
#define NXPROF_SELFTEST_CASES_H

#include "support/error.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *what, *query; /* which gives one number */
    int expected;
} selftest_fact;

typedef struct {
    const char *group, *claim;
    const char *argument;  /* which names the program's case */
    const char *variables; /* separated by spaces, or NULL */
    bool is_plain;         /* only the program's DLLs are instrumented */
    bool is_sampled;       /* it runs under `nxprof record` */
    uint32_t exit_code;
    selftest_fact facts[6]; /* ends with {0} */
    /* For a case of the tools' own work: runs in place of a program, in an empty folder. */
    bool (*check)(const char *folder, error_info *error);
} selftest_case;

/* Each ends with {0}. The second has the cases that only this host's tools can meet. */
extern const selftest_case selftest_cases[], selftest_host_cases[];

#endif
