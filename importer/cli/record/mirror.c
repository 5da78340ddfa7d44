/* Nothing here deletes a real file, and only a file that the program wrote replaces one. */
#include "cli/record/mirror.h"

#include "input/kept.h"
#include "support/file.h"
#include "support/link.h"
#include "support/path.h"

#include <string.h>

void mirror_plan(folder_mirror *mirror, const char *real_folder, const char *root)
{
    const char *parent = kept_take(path_folder(real_folder));

    if (*path_name(real_folder) && strlen(parent) < strlen(real_folder) &&
        path_is_absolute(parent)) {
        mirror_plan(mirror, parent, root);
        strings_add_owned(&mirror->folders,
                          path_join(mirror_folder(mirror), path_name(real_folder)));
    } else {
        strings_add(&mirror->folders, root);
    }
    strings_add(&mirror->real_folders, real_folder);
}

static bool is_last(const folder_mirror *mirror, size_t level)
{
    return level + 1 == mirror->folders.count;
}

/* Adds the names in `folder`, but for those that are the mirror's own at this level. */
static bool list_others(const folder_mirror *mirror, size_t level, const char *folder,
                        string_list *others, error_info *error)
{
    string_list names = {0};
    bool ok = folder_list(folder, &names, error);

    for (size_t i = 0; i < names.count; i++)
        if (is_last(mirror, level)
                ? !strings_contain(&mirror->own_names, names.items[i])
                : strcmp(names.items[i], path_name(mirror->folders.items[level + 1])) != 0)
            strings_add(others, names.items[i]);
    strings_free(&names);
    return ok;
}

/* Above the program's folder, what cannot be listed or linked is left out. */
static bool link_level(folder_mirror *mirror, size_t level, error_info *error)
{
    const char *folder = mirror->folders.items[level], *real = mirror->real_folders.items[level];
    string_list old = {0}, names = {0};
    error_info cause = {0};
    bool is_needed = is_last(mirror, level);
    bool ok = folder_make(folder, error) && list_others(mirror, level, folder, &old, error) &&
              (list_others(mirror, level, real, &names, is_needed ? error : &cause) || !is_needed);

    for (size_t i = 0; ok && i < old.count; i++)
        folder_remove(kept_path(folder, old.items[i]));
    for (size_t i = 0; ok && i < names.count; i++) {
        const char *target = kept_path(real, names.items[i]);
        const char *path = kept_path(folder, names.items[i]);

        if (link_make(target, path, is_needed ? error : &cause))
            strings_add(&mirror->linked, path);
        else
            ok = !is_needed;
    }
    strings_free(&names);
    strings_free(&old);
    return ok;
}

bool mirror_link(folder_mirror *mirror, error_info *error)
{
    for (size_t level = 0; level < mirror->folders.count; level++)
        if (!link_level(mirror, level, error))
            return false;
    return true;
}

/* A rename fails between drives. A link stands for the file that it leads to. */
static bool move(const char *from, const char *to, error_info *error)
{
    string_list names = {0};
    byte_buffer bytes = {0};
    bool ok;

    if (!link_exists(from) && file_rename(from, to, &(error_info){0}))
        return true;
    if (!file_is_folder(from))
        ok = file_read(from, &bytes, error) && file_write(to, bytes.data, bytes.size, error);
    else if (link_exists(from))
        ok = error_set(error, "it is a link to another folder");
    else
        ok = folder_make(to, error) && folder_list(from, &names, error);
    for (size_t i = 0; ok && i < names.count; i++)
        ok = move(kept_path(from, names.items[i]), kept_path(to, names.items[i]), error);
    strings_free(&names);
    buffer_free(&bytes);
    if (ok)
        file_remove(from);
    return ok;
}

static bool is_newer(const char *path, const char *real)
{
    file_info own = {0}, other = {0};

    return file_stat(path, &own, IGNORE_ERROR) &&
           (!file_stat(real, &other, IGNORE_ERROR) || own.modified_ns > other.modified_ns);
}

static void carry_over_level(const folder_mirror *mirror, size_t level, bool links, bool only_newer)
{
    const char *folder = mirror->folders.items[level];
    string_list names = {0};
    error_info cause = {0};

    list_others(mirror, level, folder, &names, &cause);
    for (size_t i = 0; i < names.count; i++) {
        const char *path = kept_path(folder, names.items[i]);
        const char *real = kept_path(mirror->real_folders.items[level], names.items[i]);

        if (link_exists(path) == links && file_exists(path) && !file_is_same(path, real) &&
            (!only_newer || is_newer(path, real)) && !move(path, real, &cause))
            warning_print("the program made %s, which cannot be moved to %s: %s", path, real,
                          cause.message);
    }
    strings_free(&names);
}

/* Windows deletes a link, and not what it leads to. */
static void warn_of_deletions(const folder_mirror *mirror)
{
    size_t root_size = strlen(mirror->folders.items[0]);

    FOR_EACH_POINTER (const char, path, &mirror->linked) {
        const char *real = kept_path(mirror->real_folders.items[0], path + root_size + 1);

        if (!link_exists(path) && !file_exists(path) && file_exists(real))
            warning_print("the program deleted or renamed its link to %s, which is still there",
                          real);
    }
}

/* A link that was renamed goes first, while it still leads to what it did. */
void mirror_carry_over(const folder_mirror *mirror, bool only_newer)
{
    warn_of_deletions(mirror);
    for (int links = 1; links >= 0; links--)
        for (size_t level = 0; level < mirror->folders.count; level++)
            carry_over_level(mirror, level, links, only_newer);
}

void mirror_free(folder_mirror *mirror)
{
    strings_free(&mirror->linked);
    strings_free(&mirror->own_names);
    strings_free(&mirror->folders);
    strings_free(&mirror->real_folders);
}
