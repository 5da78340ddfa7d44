/* The texts stand in one list, in the order that they were made. */
#include "input/kept.h"

#include "support/buffer.h"
#include "support/memory.h"
#include "support/path.h"

static string_list texts;

const char *kept_take(char *text)
{
    return *ARRAY_PUSH(&texts) = text;
}

const char *kept_copy(const char *text)
{
    return kept_take(text_copy(text));
}

const char *kept_format(const char *format, ...)
{
    byte_buffer text = {0};

    BUFFER_FORMAT(&text, format);
    return kept_take(buffer_take(&text));
}

const char *kept_path(const char *folder, const char *name)
{
    return kept_take(path_join(folder, name));
}

size_t kept_count(void)
{
    return texts.count;
}

void kept_truncate(size_t count)
{
    while (texts.count > count)
        free(texts.items[--texts.count]);
}
