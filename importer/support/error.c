/* Formats and prints errors, warnings and notes. */
#include "support/error.h"

#include "support/buffer.h"
#include "support/utf8.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

/* Frees `text`. What does not fit loses its middle, since the cause comes after a long path. */
static void store(char *field, size_t capacity, byte_buffer *text)
{
    const char *whole = buffer_text(text);
    size_t half = capacity / 2 - 4;

    if (text->size < capacity)
        memcpy(field, whole, text->size + 1);
    else
        snprintf(field, capacity, "%.*s...%s", (int)half, whole, whole + text->size - half);
    buffer_free(text);
}

static bool describe(error_info *error, int exit_code, byte_buffer *text)
{
    store(error->message, sizeof error->message, text);
    error->hint[0] = '\0';
    error->exit_code = exit_code;
    error->quiet = false;
    return false;
}

bool error_set(error_info *error, const char *format, ...)
{
    byte_buffer text = {0};

    BUFFER_FORMAT(&text, format);
    return describe(error, EXIT_FAILED, &text);
}

bool error_misuse(error_info *error, const char *format, ...)
{
    byte_buffer text = {0};

    BUFFER_FORMAT(&text, format);
    return describe(error, EXIT_MISUSE, &text);
}

bool error_errno(error_info *error, const char *format, ...)
{
    int code = errno;
    byte_buffer text = {0};

    BUFFER_FORMAT(&text, format);
    buffer_printf(&text, ": %s", strerror(code));
    return describe(error, EXIT_FAILED, &text);
}

bool error_hint(error_info *error, const char *format, ...)
{
    byte_buffer text = {0};

    BUFFER_FORMAT(&text, format);
    store(error->hint, sizeof error->hint, &text);
    return false;
}

bool error_prefix(error_info *error, const char *format, ...)
{
    byte_buffer text = {0};

    BUFFER_FORMAT(&text, format);
    buffer_printf(&text, ": %s", error->message);
    store(error->message, sizeof error->message, &text);
    return false;
}

bool error_exit(error_info *error, int exit_code)
{
    *error = (error_info){.exit_code = exit_code, .quiet = true};
    return false;
}

/* One write for the whole message, so that parallel builds do not interleave. */
static void print_message(const char *kind, const char *message, const char *hint)
{
    byte_buffer line = {0};

    buffer_printf(&line, "%s: %s", error_program(), kind);
    utf8_append_printable(&line, message);
    if (*hint) {
        buffer_append_text(&line, "\n  hint: ");
        utf8_append_printable(&line, hint);
    }
    buffer_append_char(&line, '\n');
    fflush(stdout);
    fwrite(line.data, 1, line.size, stderr);
    fflush(stderr);
    buffer_free(&line);
}

int error_report(const error_info *error)
{
    if (error->quiet)
        return error->exit_code;
    print_message("error: ", *error->message ? error->message : "failed, and gave no reason",
                  error->hint);
    return error->exit_code ? error->exit_code : EXIT_FAILED;
}

void warning_print(const char *format, ...)
{
    byte_buffer text = {0};

    BUFFER_FORMAT(&text, format);
    print_message("warning: ", buffer_text(&text), "");
    buffer_free(&text);
}

void note_print(const char *format, ...)
{
    byte_buffer text = {0};

    BUFFER_FORMAT(&text, format);
    print_message("", buffer_text(&text), "");
    buffer_free(&text);
}

int program_finish(bool ok, error_info *error)
{
    int exit_code = ok ? EXIT_OK : error_report(error);

    if (fflush(stdout) == 0 && !ferror(stdout))
        return exit_code;
    error_set(error, "cannot write to standard output");
    error_report(error);
    return exit_code ? exit_code : EXIT_FAILED;
}
