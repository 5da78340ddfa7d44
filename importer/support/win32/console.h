/* Sends what a tool prints on a console there as UTF-16, and all other output to the C library.
 *
 * A console's code page is shared by all of its programs, so tools that run side by side cannot
 * each switch it to UTF-8 and back. The build includes this file in every C source of the Windows
 * tools, which therefore print as they do on Linux. */
#ifndef SUPPORT_WIN32_CONSOLE_H
#define SUPPORT_WIN32_CONSOLE_H

#include <stdarg.h>
#include <stdio.h>

/* Makes the standard streams binary, and notes which of them are consoles. */
void console_prepare(void);

size_t console_fwrite(const void *items, size_t size, size_t count, FILE *stream);
int console_fputs(const char *text, FILE *stream);
int console_puts(const char *text);
int console_fputc(int c, FILE *stream);
int console_fprintf(FILE *stream, const char *format, ...) __attribute__((format(printf, 2, 3)));
int console_vfprintf(FILE *stream, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));
int console_fflush(FILE *stream);

/* A name in parentheses, as in (fwrite)(...), is still the C library's. */
#define fwrite(...) console_fwrite(__VA_ARGS__)
#define fputs(...) console_fputs(__VA_ARGS__)
#define puts(...) console_puts(__VA_ARGS__)
#define fputc(...) console_fputc(__VA_ARGS__)
#define putc(...) console_fputc(__VA_ARGS__)
#define putchar(...) console_fputc(__VA_ARGS__, stdout)
#define fprintf(...) console_fprintf(__VA_ARGS__)
#define printf(...) console_fprintf(stdout, __VA_ARGS__)
#define vfprintf(...) console_vfprintf(__VA_ARGS__)
#define vprintf(...) console_vfprintf(stdout, __VA_ARGS__)
#define fflush(...) console_fflush(__VA_ARGS__)

#endif
