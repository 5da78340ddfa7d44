/* What `nxprof selftest` runs, and what must come of it. The programs are runtime/selftest. */
#ifndef NXPROF_SELFTEST_CASES_H
#define NXPROF_SELFTEST_CASES_H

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
    selftest_fact facts[5]; /* ends with {0} */
} selftest_case;

/* Ends with {0}. */
extern const selftest_case selftest_cases[];

#endif
