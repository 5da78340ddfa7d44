/* Whole-file reads, all-or-nothing writes and folder trees, on top of the platform's calls. */
#include "support/file.h"

#include "support/link.h"
#include "support/memory.h"
#include "support/path.h"
#include "support/platform.h"
#include "support/system.h"

#include <inttypes.h>
#include <string.h>

bool file_exists(const char *path)
{
    return file_stat(path, &(file_info){0}, IGNORE_ERROR);
}

bool file_is_folder(const char *path)
{
    file_info info;

    return file_stat(path, &info, IGNORE_ERROR) && info.is_folder;
}

bool file_is_regular(const char *path)
{
    file_info info;

    return file_stat(path, &info, IGNORE_ERROR) && info.is_regular;
}

size_t file_read_start(const char *path, void *bytes, size_t size)
{
    FILE *file = NULL;

    if (!file_is_regular(path) || !file_open(path, "rb", &file, IGNORE_ERROR))
        return 0;
    size = fread(bytes, 1, size, file);
    fclose(file);
    return size;
}

bool file_read(const char *path, byte_buffer *contents, error_info *error)
{
    enum { CHUNK = 1 << 16 };
    FILE *file = NULL;
    size_t got;

    if (file_is_folder(path))
        return error_set(error, "%s is a folder, not a file", path);
    if (!file_open(path, "rb", &file, error))
        return false;
    do {
        got = fread(buffer_extend(contents, CHUNK), 1, CHUNK, file);
        buffer_truncate(contents, contents->size - (CHUNK - got));
    } while (got == CHUNK);
    bool ok = !ferror(file) || error_errno(error, "cannot read %s", path);
    fclose(file);
    return ok;
}

bool file_write(const char *path, const void *bytes, size_t size, error_info *error)
{
    file_output output = {0};

    if (!file_output_open(&output, path, error))
        return false;
    if (size)
        fwrite(bytes, 1, size, output.stream);
    return file_output_commit(&output, error);
}

char *file_unique_path(const char *folder, const char *prefix)
{
    char *name = text_format("%s-%" PRIx32 "-%" PRIx32, prefix, process_own_id(),
                             (uint32_t)clock_monotonic_ns());
    char *path = path_join(folder, name);

    free(name);
    return path;
}

bool file_output_open(file_output *output, const char *path, error_info *error)
{
    bool exists = file_exists(path);
    char *target = exists && link_exists(path) ? path_resolve(path) : NULL;

    *output = (file_output){.path = target ? target : text_copy(path)};
    if (!exists || file_is_regular(path)) {
        char *folder = path_folder(output->path);

        output->temporary = file_unique_path(folder, ".nxprof-partial");
        free(folder);
    }
    if (file_open(output->temporary ? output->temporary : path, "wb", &output->stream, error))
        return true;

    char *cause = text_copy(strrchr(error->message, ':'));
    error_set(error, "cannot write %s%s", path, cause);
    free(cause);
    file_output_discard(output);
    return false;
}

bool file_output_commit(file_output *output, error_info *error)
{
    bool ok = !ferror(output->stream);

    ok = (fclose(output->stream) == 0 && ok) || error_errno(error, "cannot write %s", output->path);
    output->stream = NULL;
    if (ok && output->temporary)
        ok = file_rename(output->temporary, output->path, error);
    file_output_discard(output);
    return ok;
}

void file_output_discard(file_output *output)
{
    if (output->stream)
        fclose(output->stream);
    if (output->temporary)
        file_remove(output->temporary);
    free(output->temporary);
    free(output->path);
    *output = (file_output){0};
}

bool folder_list(const char *path, string_list *names, error_info *error)
{
    if (!platform_list_folder(path, names, error))
        return false;
    strings_sort(names);
    return true;
}

bool folder_make(const char *path, error_info *error)
{
    if (file_is_folder(path))
        return true;

    char *parent = path_folder(path);
    bool ok = strcmp(parent, path) == 0 || folder_make(parent, error);

    free(parent);
    /* Another process may make it first. */
    return ok && (platform_make_folder(path, false, error) || file_is_folder(path));
}

bool folder_make_temporary(const char *parent, const char *prefix, char **path, error_info *error)
{
    char *folder = parent ? text_copy(parent) : platform_temporary_folder();

    *path = NULL;
    for (int attempt = 0; attempt < 16 && !*path; attempt++) {
        *path = file_unique_path(folder, prefix);
        if (!platform_make_folder(*path, true, error)) {
            free(*path);
            *path = NULL;
        }
    }
    free(folder);
    return *path != NULL;
}

static uint64_t highest_number(const string_list *names, const char *prefix)
{
    size_t size = strlen(prefix);
    uint64_t highest = 0;

    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->items[i];
        bool numbered = text_starts_with(name, prefix) && name[size] == '-';
        uint64_t number = numbered ? strtoull(name + size + 1, NULL, 10) : 0;

        if (number > highest && number < UINT32_MAX)
            highest = number;
    }
    return highest;
}

bool folder_make_numbered(const char *parent, const char *prefix, char **path, error_info *error)
{
    string_list names = {0};
    bool taken = platform_list_folder(parent, &names, error);

    *path = NULL;
    /* Another process may take a number first. */
    for (uint64_t number = highest_number(&names, prefix) + 1; taken && !*path; number++) {
        char *name = text_format("%s-%" PRIu64, prefix, number);

        *path = path_join(parent, name);
        free(name);
        if (!platform_make_folder(*path, false, error)) {
            taken = file_exists(*path);
            free(*path);
            *path = NULL;
        }
    }
    strings_free(&names);
    return *path != NULL;
}

bool folder_remove(const char *path)
{
    string_list names = {0};

    if (!path)
        return true;
    if (!link_exists(path) && file_is_folder(path))
        platform_list_folder(path, &names, IGNORE_ERROR);
    for (size_t i = 0; i < names.count; i++) {
        char *child = path_join(path, names.items[i]);

        folder_remove(child);
        free(child);
    }
    strings_free(&names);
    return file_remove(path);
}
