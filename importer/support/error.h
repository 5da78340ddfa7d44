/* Errors are described where they happen and printed once, in main.
 *
 * A function that can fail returns false and fills the caller's error_info, which starts as {0} and
 * needs no freeing. Messages may hold any text: it is made safe for a terminal when printed. */
#ifndef SUPPORT_ERROR_H
#define SUPPORT_ERROR_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ALWAYS_INLINE inline __attribute__((always_inline))
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))

enum { EXIT_OK = 0, EXIT_FAILED = 1, EXIT_MISUSE = 2 };

typedef struct {
    int exit_code;
    bool quiet; /* there is nothing to print */
    char message[2048];
    char hint[1024];
} error_info;

/* For a caller that does not need the reason. */
#define IGNORE_ERROR (&(error_info){0})

/* These all return false, for `return error_set(error, ...)`. */
bool error_set(error_info *error, const char *format, ...) PRINTF_LIKE(2, 3);
/* A wrong command line: exit code 2. */
bool error_misuse(error_info *error, const char *format, ...) PRINTF_LIKE(2, 3);
/* Appends ": " and the text of errno. */
bool error_errno(error_info *error, const char *format, ...) PRINTF_LIKE(2, 3);
/* Adds the next step to the error already set. */
bool error_hint(error_info *error, const char *format, ...) PRINTF_LIKE(2, 3);
/* Puts "TEXT: " before the message already set. */
bool error_prefix(error_info *error, const char *format, ...) PRINTF_LIKE(2, 3);
/* Ends the program silently with this code: after --help, or to pass on a child's status. */
bool error_exit(error_info *error, int exit_code);

/* Prints the error on standard error and returns its exit code. */
int error_report(const error_info *error);

/* Print "PROGRAM: warning: TEXT" and "PROGRAM: TEXT" on standard error, at once. */
void warning_print(const char *format, ...) PRINTF_LIKE(1, 2);
void note_print(const char *format, ...) PRINTF_LIKE(1, 2);

/* The name that starts every message. program_start sets it; the string is borrowed. */
void error_set_program(const char *name);
const char *error_program(void);

/* The last call in main: reports the error unless `ok`, and a failure to write standard output. */
int program_finish(bool ok, error_info *error);

#ifdef __cplusplus
}
#endif

#endif
