/* Splits and quotes arguments by the two conventions of LLVM's tools. */
#include "driver/response.h"

#include "support/file.h"
#include "support/memory.h"
#include "support/process.h"
#include "support/utf8.h"

#include <string.h>

static const char blanks[] = " \t\r\n";

/* A backslash escapes any character, inside either kind of quotes too. */
static const char *read_posix(const char *at, byte_buffer *word)
{
    char quote = 0;

    for (; *at && (quote || !strchr(blanks, *at)); at++) {
        if (*at == '\\' && at[1])
            buffer_append_char(word, *++at);
        else if (*at == quote)
            quote = 0;
        else if (!quote && (*at == '"' || *at == '\''))
            quote = *at;
        else
            buffer_append_char(word, *at);
    }
    return at;
}

/* Backslashes are special only before a quote, where each pair gives one. */
static const char *read_windows(const char *at, byte_buffer *word)
{
    bool quoted = false;

    while (*at && (quoted || !strchr(blanks, *at))) {
        size_t slashes = strspn(at, "\\");

        if (at[slashes] != '"') {
            buffer_append(word, at, slashes ? slashes : 1);
            at += slashes ? slashes : 1;
            continue;
        }
        buffer_append(word, at, slashes / 2);
        at += slashes + 1;
        if (slashes % 2)
            buffer_append_char(word, '"');
        else if (quoted && *at == '"')
            buffer_append_char(word, *at++);
        else
            quoted = !quoted;
    }
    return at;
}

const char *response_next_word(const char *text, quoting_style style, byte_buffer *word)
{
    text += strspn(text, blanks);
    if (!*text)
        return NULL;
    return style == QUOTING_POSIX ? read_posix(text, word) : read_windows(text, word);
}

void response_append_word(byte_buffer *text, quoting_style style, const char *word)
{
    /* link.exe refuses a line of 128 KiB. For clang-cl, a line's end would be the end of /link. */
    buffer_append_char(text, style == QUOTING_MICROSOFT_LINKER ? '\n' : ' ');
    if (style != QUOTING_POSIX) {
        process_quote_windows(text, word);
        return;
    }
    buffer_append_char(text, '"');
    for (; *word; word++) {
        if (*word == '"' || *word == '\\')
            buffer_append_char(text, '\\');
        buffer_append_char(text, *word);
    }
    buffer_append_char(text, '"');
}

bool response_read(const char *path, byte_buffer *text, error_info *error)
{
    byte_buffer bytes = {0};
    bool ok = file_read(path, &bytes, error);
    const char *start = buffer_text(&bytes);

    if (text_starts_with(start, "\xFF\xFE") || text_starts_with(start, "\xFE\xFF") ||
        text_starts_with(start, UTF8_MARK))
        utf8_append_file_text(text, start, bytes.size);
    else
        buffer_append(text, start, bytes.size);
    buffer_free(&bytes);
    return ok;
}
