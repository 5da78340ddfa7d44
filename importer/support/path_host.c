/* The paths that only the host can tell: absolute ones, this program's, and those on PATH. */
#include "support/path.h"

#include "support/memory.h"
#include "support/platform.h"
#include "support/system.h"

#include <string.h>

char *path_absolute(const char *path)
{
    char *full = platform_full_path(path);
    char *normal = path_normalise(full);

    free(full);
    return normal;
}

bool path_executable_folder(char **folder, error_info *error)
{
    char *path = NULL;

    if (!path_of_executable(&path, error))
        return false;
    *folder = path_folder(path);
    free(path);
    return true;
}

static char *program_in(const char *folder, const char *name)
{
    char *plain = path_join(folder, name);
    char *suffixed = text_format("%s%s", plain, HOST_EXE_SUFFIX);
    char *found = NULL;

    if (platform_is_program(suffixed))
        found = text_copy(suffixed);
    else if (platform_is_program(plain))
        found = text_copy(plain);
    free(suffixed);
    free(plain);
    return found;
}

void path_search_folders(string_list *folders)
{
    char *variable = environment_get("PATH");
    string_list entries = {0};

    if (variable)
        strings_split(&entries, variable, HOST_PATH_SEPARATOR);
    for (size_t i = 0; i < entries.count; i++) {
        char *folder = entries.items[i];

        if (HOST_IS_WINDOWS && *folder == '"' && text_ends_with(folder + 1, "\"")) {
            folder[strlen(folder) - 1] = '\0';
            folder++;
        }
        if (*folder)
            strings_add(folders, folder);
    }
    strings_free(&entries);
    free(variable);
}

char *path_find_program(const char *name)
{
    string_list folders = {0};
    char *found = NULL;

    if (strpbrk(name, HOST_IS_WINDOWS ? "/\\:" : "/"))
        return program_in("", name);
    path_search_folders(&folders);
    for (size_t i = 0; i < folders.count && !found; i++)
        found = program_in(folders.items[i], name);
    strings_free(&folders);
    return found;
}
