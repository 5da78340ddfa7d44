/* Checked allocation, and the small string functions that C lacks. */
#include "support/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

static _Noreturn void out_of_memory(void)
{
    /* The C library's own function: see win32/console.h, which allocates. */
    (fprintf)(stderr, "%s: error: out of memory\n", error_program());
    exit(EXIT_FAILED);
}

void *memory_alloc(size_t count, size_t item_size)
{
    void *memory = calloc(count ? count : 1, item_size ? item_size : 1);

    if (!memory)
        out_of_memory();
    return memory;
}

void *memory_resize(void *memory, size_t count, size_t item_size)
{
    size_t size;

    if (__builtin_mul_overflow(count, item_size, &size))
        out_of_memory();
    void *resized = realloc(memory, size ? size : 1);
    if (!resized)
        out_of_memory();
    return resized;
}

char *text_copy(const char *text)
{
    return text_copy_n(text, strlen(text));
}

char *text_copy_n(const char *text, size_t size)
{
    char *copy = memory_alloc(size + 1, 1);

    if (size)
        memcpy(copy, text, size);
    return copy;
}

void text_replace(char **owned, const char *text)
{
    char *copy = text_copy(text);

    free(*owned);
    *owned = copy;
}

char *text_format(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);

    size_t size = length > 0 ? (size_t)length + 1 : 1;
    char *text = memory_alloc(size, 1);

    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

bool text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_ends_with(const char *text, const char *suffix)
{
    size_t size = strlen(text), suffix_size = strlen(suffix);

    return size >= suffix_size && strcmp(text + size - suffix_size, suffix) == 0;
}

bool text_starts_with_nocase(const char *text, const char *prefix)
{
    return strncasecmp(text, prefix, strlen(prefix)) == 0;
}

bool text_equal_nocase(const char *a, const char *b)
{
    return strcasecmp(a, b) == 0;
}

bool text_ends_with_nocase(const char *text, const char *suffix)
{
    size_t size = strlen(text), suffix_size = strlen(suffix);

    return size >= suffix_size && text_starts_with_nocase(text + size - suffix_size, suffix);
}
