/* Tries each place in turn. A file that is no image counts as another build. */
#include "image/search.h"

#include "image/host_path.h"
#include "support/file.h"
#include "support/memory.h"
#include "support/path.h"
#include "support/system.h"

#include <ctype.h>
#include <string.h>

void search_add_places(string_list *places, const string_list *folders, const char *recorded)
{
    const char *name = path_name(recorded);
    char *lower = text_copy(name);

    for (char *c = lower; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    for (size_t i = 0; *name && i < folders->count; i++) {
        strings_add_owned(places, path_join(folders->items[i], name));
        strings_add_owned(places, path_join(folders->items[i], lower));
    }
    free(lower);
}

/* An element is a folder, or stores with stars between, as in srv*C:\cache*https://server. */
static void add_local_parts(string_list *folders, const char *element)
{
    string_list parts = {0};

    strings_split(&parts, element, '*');
    for (size_t i = parts.count > 1; i < parts.count; i++) {
        const char *part = parts.items[i];

        if (*part && !strstr(part, "://") && strspn(part, "/\\") < 2)
            strings_add_owned(folders, host_path_of(part));
    }
    strings_free(&parts);
}

void search_add_symbol_path(string_list *folders)
{
    static const char *const variables[] = {"_NT_SYMBOL_PATH", "_NT_ALT_SYMBOL_PATH",
                                            "_NT_ALTERNATE_SYMBOL_PATH"};

    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        char *value = environment_get(variables[i]);
        string_list elements = {0};

        strings_split(&elements, value ? value : "", ';');
        for (size_t k = 0; k < elements.count; k++)
            add_local_parts(folders, elements.items[k]);
        strings_free(&elements);
        free(value);
    }
}

/* A store keeps each build in NAME/KEY/NAME, and a large one puts NAME's first two letters first.
 */
static void add_store_folders(string_list *folders, const char *root, const char *name,
                              const char *key)
{
    string_list roots = {0}, homes = {0};

    strings_add(&roots, root);
    strings_addf(&roots, "%s/%.2s", root, name);
    search_add_places(&homes, &roots, name);
    for (size_t i = 0; i < homes.count; i++) {
        string_list keys = {0};

        if (key)
            strings_add(&keys, key);
        else
            folder_list(homes.items[i], &keys, IGNORE_ERROR);
        for (size_t k = 0; k < keys.count; k++)
            strings_add_owned(folders, path_join(homes.items[i], keys.items[k]));
        strings_free(&keys);
    }
    strings_free(&homes);
    strings_free(&roots);
}

void search_add_symbol_places(string_list *places, const string_list *folders, const char *recorded,
                              const char *image, const char *key)
{
    const char *extension = path_extension(image), *type = extension + (*extension == '.');
    string_list below = {0};

    for (size_t i = 0; i < folders->count; i++) {
        strings_add(&below, folders->items[i]);
        strings_addf(&below, "%s/%s", folders->items[i], type);
        strings_addf(&below, "%s/symbols/%s", folders->items[i], type);
        add_store_folders(&below, folders->items[i], path_name(recorded), key);
    }
    search_add_places(places, &below, recorded);
    strings_free(&below);
}

void search_add_image_places(string_list *places, const string_list *folders, const char *recorded)
{
    search_add_symbol_places(places, folders, recorded, recorded, NULL);
}

search_status search_image(const string_list *places, uint64_t build_id, image_file *image,
                           char **path)
{
    *path = NULL;
    for (size_t i = 0; i < places->count; i++) {
        const char *place = places->items[i];

        if (!file_exists(place) || file_is_folder(place))
            continue;

        bool matches = image_open(place, image, IGNORE_ERROR) && image->build_id == build_id;

        if (matches || !*path) {
            free(*path);
            *path = path_absolute(place);
        }
        if (matches)
            return SEARCH_FOUND;
        image_close(image);
    }
    return *path ? SEARCH_MISMATCH : SEARCH_MISSING;
}
