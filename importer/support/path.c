/* Takes paths apart and joins them, by their text alone. */
#include "support/path.h"

#include "support/buffer.h"
#include "support/list.h"
#include "support/memory.h"
#include "support/system.h"

#include <string.h>

static bool is_separator(char c)
{
    return c == '/' || (HOST_IS_WINDOWS && c == '\\');
}

/* The length of "/", and on Windows of "C:/", "C:" or "//server/share/"; 0 for a relative path. */
static size_t root_length(const char *path)
{
    if (HOST_IS_WINDOWS && path[0] && path[1] == ':')
        return is_separator(path[2]) ? 3 : 2;
    if (HOST_IS_WINDOWS && is_separator(path[0]) && is_separator(path[1])) {
        size_t length = 2;

        for (int separators = 0; path[length] && separators < 2; length++)
            separators += is_separator(path[length]);
        return length;
    }
    return is_separator(path[0]);
}

bool path_is_absolute(const char *path)
{
    return root_length(path) >= (HOST_IS_WINDOWS ? 3 : 1);
}

char *path_join(const char *folder, const char *name)
{
    if (!*folder || root_length(name))
        return text_copy(name);
    return text_format("%s%s%s", folder, is_separator(folder[strlen(folder) - 1]) ? "" : "/", name);
}

const char *path_name(const char *path)
{
    const char *name = path;

    for (; *path; path++)
        if (*path == '/' || *path == '\\')
            name = path + 1;
    return name;
}

const char *path_extension(const char *path)
{
    const char *name = path_name(path), *dot = strrchr(name, '.');

    return dot && dot != name ? dot : name + strlen(name);
}

char *path_stem(const char *path)
{
    const char *name = path_name(path);

    return text_copy_n(name, (size_t)(path_extension(path) - name));
}

char *path_folder(const char *path)
{
    size_t root = root_length(path), end = strlen(path);

    while (end > root && !is_separator(path[end - 1]))
        end--;
    while (end > root && is_separator(path[end - 1]))
        end--;
    return end ? text_copy_n(path, end) : text_copy(".");
}

char *path_normalise(const char *path)
{
    char *copy = text_copy(path);
    size_t root = root_length(path);
    string_list parts = {0};
    byte_buffer out = {0};

    for (char *c = copy; *c; c++)
        if (is_separator(*c))
            *c = '/';
    buffer_append(&out, copy, root);
    strings_split(&parts, copy + root, '/');
    for (size_t i = 0, removable = 0; i < parts.count; i++) {
        const char *part = parts.items[i];
        bool up = strcmp(part, "..") == 0;

        if (up && removable) {
            const char *slash = strrchr(out.data + root, '/');

            buffer_truncate(&out, slash ? (size_t)(slash - out.data) : root);
            removable--;
        } else if (*part && strcmp(part, ".") != 0 && !(up && root)) {
            buffer_printf(&out, "%s%s", out.size > root ? "/" : "", part);
            removable += !up;
        }
    }
    if (!out.size)
        buffer_append_char(&out, '.');
    strings_free(&parts);
    free(copy);
    return buffer_take(&out);
}
