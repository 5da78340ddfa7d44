/* A source tree that has moved keeps its shape, so the tail of a path still finds the file. */
#include "image/source_file.h"

#include "image/digest.h"
#include "image/host_path.h"
#include "support/file.h"
#include "support/path.h"

#include <string.h>

enum { LARGEST_SOURCE = 1 << 28 };

static void add_if_source(string_list *paths, const char *path)
{
    file_info info;

    if (file_stat(path, &info, IGNORE_ERROR) && info.is_regular && info.size <= LARGEST_SOURCE)
        strings_add(paths, path);
}

void source_file_candidates(const char *recorded, const char *const *roots, string_list *paths)
{
    char *path = host_path_of(recorded);

    add_if_source(paths, path);
    for (; *roots; roots++) {
        for (const char *tail = path; *tail; tail += strcspn(tail, "/\\")) {
            tail += strspn(tail, "/\\");

            char *candidate = path_join(*roots, tail);

            add_if_source(paths, candidate);
            free(candidate);
        }
    }
    free(path);
}

static bool has_digest(const byte_buffer *bytes, const char *hex)
{
    return *hex &&
           strcmp(digest_of(strlen(hex) / 2, buffer_text(bytes), bytes->size).hex, hex) == 0;
}

bool source_file_matches(const byte_buffer *bytes, const char *digest_hex)
{
    static const char *const line_ends[] = {"\n", "\r\n"};
    const char *text = buffer_text(bytes);
    bool matches = has_digest(bytes, digest_hex);

    for (size_t kind = 0; !matches && kind < 2; kind++) {
        byte_buffer changed = {0};

        for (size_t i = 0; i < bytes->size; i++) {
            if (text[i] == '\n')
                buffer_append_text(&changed, line_ends[kind]);
            else if (text[i] != '\r' || text[i + 1] != '\n')
                buffer_append_char(&changed, text[i]);
        }
        matches = has_digest(&changed, digest_hex);
        buffer_free(&changed);
    }
    return matches;
}
