/* Finds and loads DLLs. */
#include "support/system.h"

#include "support/file.h"
#include "support/memory.h"
#include "support/path.h"
#include "support/win32/wide.h"

/* Searched by hand, since Windows would also try the current folder, which may be a download. */
static char *find_library(const char *name)
{
    string_list folders = {0};
    char *found = NULL, *own_folder = NULL;

    if (path_name(name) != name)
        return text_copy(name);
    if (path_executable_folder(&own_folder, IGNORE_ERROR))
        strings_add_owned(&folders, own_folder);
    path_search_folders(&folders);
    for (size_t i = 0; i < folders.count && !found; i++) {
        found = path_join(folders.items[i], name);
        if (!file_exists(found)) {
            free(found);
            found = NULL;
        }
    }
    strings_free(&folders);
    return found;
}

bool library_open(const char *name, shared_library **library, error_info *error)
{
    char *path = find_library(name);
    DWORD old_mode = 0;

    *library = NULL;
    if (!path)
        return error_set(error, "cannot load %s: it is neither beside %s nor on PATH", name,
                         error_program());

    wchar_t *wide = wide_path(path);
    SetThreadErrorMode(SEM_FAILCRITICALERRORS, &old_mode); /* an error, not a dialog box */
    *library = (shared_library *)LoadLibraryExW(wide, NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
    bool ok = *library || wide_error(error, "cannot load", path);
    SetThreadErrorMode(old_mode, NULL);
    free(wide);
    free(path);
    return ok;
}

void *library_symbol(shared_library *library, const char *name)
{
    return (void *)GetProcAddress((HMODULE)library, name);
}

char *library_path(shared_library *library)
{
    char *path = wide_module_path((HMODULE)library);

    return path ? path : text_copy("");
}
