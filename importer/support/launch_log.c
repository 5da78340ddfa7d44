/* Describes each child process in one line at its start and one at its end.
 *
 * These lines end up in build logs, so a value is withheld when its name suggests a secret. */
#include "support/launch_log.h"

#include "support/memory.h"
#include "support/path.h"
#include "support/system.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define SWITCH "NEXUS_PROFILE_TRACE"

/* Where the first word that suggests a secret starts, or NULL. */
static const char *secret_name(const char *text)
{
    static const char *const words[] = {"KEY", "TOKEN", "SECRET", "PASSW",  "PASSPHRASE",
                                        "PWD", "AUTH",  "BEARER", "COOKIE", "CREDENTIAL"};

    for (const char *c = text; *c; c++) {
        /* Only at a name's end, so that -fpass-plugin= stays. */
        if (text_starts_with_nocase(c, "PASS") && strchr("=: ", c[4]))
            return c;
        for (size_t i = 0; i < COUNT_OF(words); i++)
            if (text_starts_with_nocase(c, words[i]))
                return c;
    }
    return NULL;
}

/* Where the secret starts in NAME=value, NAME:value, "NAME value" or SCHEME://user:secret@host,
 * or NULL. */
static const char *secret_value(const char *text)
{
    const char *name = secret_name(text), *value = name ? strpbrk(name, "=: ") : NULL;
    const char *url = strstr(text, "://");

    if (url && strchr(url, '@') && (!value || url < value))
        return url + strlen("://");
    return value ? value + 1 : NULL;
}

/* Whether the next argument may be a secret, as after --password, /token or -p. */
static bool precedes_secret(const char *word)
{
    if (strcmp(word, "-p") == 0 || strcmp(word, "-pw") == 0)
        return true;
    return (*word == '-' || *word == '/') && !strpbrk(word + 1, "=: /\\") && secret_name(word);
}

static void append_quoted(byte_buffer *line, const char *text, const char *end)
{
    buffer_append_char(line, '"');
    for (const char *c = text; *c && c != end; c++) {
        if (*c == '"' || *c == '\\')
            buffer_append_char(line, '\\');
        buffer_append_char(line, *c);
    }
    buffer_append_text(line, end ? "<withheld>\"" : "\"");
}

static void append_list(byte_buffer *line, const char *key, const string_list *list)
{
    buffer_printf(line, " %s=[", key);
    for (size_t i = 0; list && i < list->count; i++) {
        const char *word = list->items[i];

        if (i)
            buffer_append_char(line, ' ');
        append_quoted(line, word,
                      i && precedes_secret(list->items[i - 1]) ? word : secret_value(word));
    }
    buffer_append_char(line, ']');
}

/* `reason` is why it did not start, or NULL. */
static void print_launch(const char *what, const process_options *options, const char *reason)
{
    char *folder = path_absolute(options->folder ? options->folder : ".");
    byte_buffer line = {0};

    buffer_printf(&line, " epoch_ms=%" PRId64, clock_epoch_ms());
    append_list(&line, "arguments", options->arguments);
    append_list(&line, "variables", options->variables);
    buffer_append_text(&line, " folder=");
    append_quoted(&line, folder, NULL);
    if (reason) {
        buffer_append_text(&line, " reason=");
        append_quoted(&line, reason, NULL);
    }
    note_print("process %s%s", what, line.data);
    buffer_free(&line);
    free(folder);
}

void launch_log_started(const process_options *options, uint32_t id)
{
    char what[32];

    snprintf(what, sizeof what, "started: pid=%" PRIu32, id);
    if (environment_is_on(SWITCH))
        print_launch(what, options, NULL);
}

void launch_log_ended(const process_result *result, uint64_t elapsed_ms)
{
    if (environment_is_on(SWITCH))
        note_print("process ended: pid=%" PRIu32 " elapsed_ms=%" PRIu64 " %s=%d", result->id,
                   elapsed_ms, result->signal ? "signal" : "exit_code",
                   result->signal ? result->signal : result->exit_code);
}

void launch_log_failed(const process_options *options, const char *reason)
{
    if (environment_is_on(SWITCH))
        print_launch("not started:", options, reason);
}
