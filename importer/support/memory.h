/* Allocation that never returns NULL: running out of memory ends the program with a message.
 *
 * Release everything with free. Check a size read from a file before asking for it. */
#ifndef SUPPORT_MEMORY_H
#define SUPPORT_MEMORY_H

#include "support/error.h"

#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* The memory is zeroed. */
void *memory_alloc(size_t count, size_t item_size) __attribute__((returns_nonnull));
void *memory_resize(void *memory, size_t count, size_t item_size) __attribute__((returns_nonnull));

char *text_copy(const char *text) __attribute__((returns_nonnull));
/* Copies `size` bytes and adds a terminator. */
char *text_copy_n(const char *text, size_t size) __attribute__((returns_nonnull));
/* Frees what `*owned` was, and makes it a copy of `text`. */
void text_replace(char **owned, const char *text);
char *text_format(const char *format, ...) PRINTF_LIKE(1, 2) __attribute__((returns_nonnull));

bool text_starts_with(const char *text, const char *prefix);
bool text_ends_with(const char *text, const char *suffix);
/* These ignore the case of ASCII letters only. */
bool text_equal_nocase(const char *a, const char *b);
bool text_starts_with_nocase(const char *text, const char *prefix);
bool text_ends_with_nocase(const char *text, const char *suffix);

#endif
