/* The programs of `nxprof selftest`. importer/cli/doctor/selftest_cases.c says what each must give.
 *
 * A case returns its program's exit code. */
#ifndef SELFTEST_CASES_H
#define SELFTEST_CASES_H

#undef _WIN32_WINNT
#define _WIN32_WINNT 0x0602
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* clang-format off */
#define SELFTEST_CASES(X)                                                                          \
    X(threads) X(last_thread) X(start_up) X(spins_and_waits)                                       \
    X(throws) X(handles_fault) X(jumps) X(fibers)                                                  \
    X(reloads) X(hands_over) X(fails_to_load) X(sleeps_in_dll)                                     \
    X(exits_busy) X(terminates) X(crashes) X(overflows) X(aborts)                                  \
    X(ends_threads) X(survives_abort) X(throws_uncaught)                                           \
    X(uses_api) X(obeys_nxctl) X(snapshot) X(waits_for_nxctl)                                      \
    X(calls_back) X(kills_sampler) X(spins_forever)
/* clang-format on */

#ifdef __cplusplus
extern "C" {
#endif

#define DECLARE(name) int name(void);
SELFTEST_CASES(DECLARE)

/* Calls `leaf` that many times. */
void work(int calls) __attribute__((nothrow));
/* Ends the program with a message, unless the condition holds. */
void require(BOOL condition, const char *what);
/* Starts a program, given by its path in the installation. `flags` are those of CreateProcess. */
PROCESS_INFORMATION start_program(const wchar_t *program, const wchar_t *arguments, DWORD flags);
PROCESS_INFORMATION start_nxctl(const wchar_t *verb, DWORD process_id, DWORD flags);

#ifdef __cplusplus
}
#endif

/* A function that stays one, and a side effect that keeps its calls. */
#define KEPT __attribute__((noinline))
#define TOUCH() __asm__ volatile("" ::: "memory")

#endif
