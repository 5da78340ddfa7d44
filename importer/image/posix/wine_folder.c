/* Chooses the Wine prefix, without making or changing one. */
#include "image/posix/wine_folder.h"

#include "support/file.h"
#include "support/path.h"
#include "support/system.h"

/* NULL if the variable is unset or empty. */
static char *below_variable(const char *variable, const char *name)
{
    char *folder = environment_get(variable);
    char *joined = folder && *folder ? path_join(folder, name) : NULL;
    char *path = joined ? path_absolute(joined) : NULL;

    free(joined);
    free(folder);
    return path;
}

bool wine_folder_is_ready(const char *prefix)
{
    char *drives = path_join(prefix, "dosdevices"),
         *mark = path_join(prefix, WINE_FOLDER_UNFINISHED);
    bool ready = file_is_folder(drives) && !file_exists(mark);

    free(mark);
    free(drives);
    return ready;
}

char *wine_folder_choose(void)
{
    char *prefix = below_variable("WINEPREFIX", "");

    if (prefix)
        return prefix;
    prefix = below_variable("HOME", ".wine");
    if (prefix && wine_folder_is_ready(prefix))
        return prefix;
    free(prefix);
    prefix = below_variable("XDG_CACHE_HOME", "nxprof/wine");
    return prefix ? prefix : below_variable("HOME", ".cache/nxprof/wine");
}
