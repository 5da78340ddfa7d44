/* Walks a directory in order of name. It follows links, and takes what it meets twice only once. */
#include "ingest/import/inputs.h"

#include "ingest/replay/map.h"
#include "nxp_hash.h"
#include "nxp_sample.h"
#include "support/file.h"
#include "support/memory.h"
#include "support/path.h"

#include <string.h>

bool inputs_is_trace(const char *name)
{
    return text_ends_with_nocase(name, ".nxtrace") || text_ends_with_nocase(name, ".nxp") ||
           text_ends_with_nocase(name, NXP_SAMPLE_EXTENSION);
}

static bool is_first_visit(pointer_map *visited, const char *path)
{
    char *real = path_resolve(path);
    const char *known_as = real ? real : path;
    uint64_t key = nxp_hash(0, known_as, strlen(known_as));
    bool first = !map_get(visited, key);

    map_set(visited, key, visited);
    free(real);
    return first;
}

static bool walk(trace_inputs *inputs, pointer_map *visited, const char *folder, error_info *error)
{
    string_list names = {0};
    bool ok = !is_first_visit(visited, folder) || folder_list(folder, &names, error);

    for (size_t i = 0; ok && i < names.count; i++) {
        char *path = path_join(folder, names.items[i]);
        error_info failure = {0};
        file_info info = {0};
        bool found = file_stat(path, &info, &failure);

        if (info.is_folder ? !walk(inputs, visited, path, &failure)
                           : !found && inputs_is_trace(path)) {
            *ARRAY_PUSH(&inputs->failures) = failure;
        } else if (!info.is_folder && inputs_is_trace(path) && is_first_visit(visited, path)) {
            strings_add(&inputs->files, path);
            inputs->bytes += info.size;
        }
        free(path);
    }
    strings_free(&names);
    return ok;
}

bool inputs_find(const char *input, trace_inputs *inputs, error_info *error)
{
    pointer_map visited = {0};
    file_info info;

    *inputs = (trace_inputs){0};
    if (!file_stat(input, &info, error))
        return false;
    if (!(inputs->path = path_resolve(input)))
        inputs->path = path_absolute(input);
    inputs->is_folder = info.is_folder;
    if (!info.is_folder) {
        strings_add(&inputs->files, inputs->path);
        inputs->bytes = info.size;
        return true;
    }

    bool ok = walk(inputs, &visited, inputs->path, error);

    map_free(&visited, NULL);
    return ok &&
           (inputs->files.count > 0 ||
            error_set(error, "there is no .nxtrace or .nxp file in or below %s", inputs->path));
}

void inputs_free(trace_inputs *inputs)
{
    free(inputs->path);
    strings_free(&inputs->files);
    ARRAY_FREE(&inputs->failures);
}
