/* Tries each place in turn. A file that is no image counts as another build. */
#include "image/search.h"

#include "support/file.h"
#include "support/memory.h"
#include "support/path.h"

#include <ctype.h>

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

search_status search_image(const string_list *places, uint64_t build_id, image_file *image,
                           char **path)
{
    *path = NULL;
    for (size_t i = 0; i < places->count; i++) {
        const char *place = places->items[i];
        error_info ignored = {0};

        if (!file_exists(place))
            continue;

        bool matches = image_open(place, image, &ignored) && image->build_id == build_id;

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
