/* Turns the paths that a program saw under Wine into Linux's. */
#include "image/host_path.h"

#include "image/posix/wine_folder.h"
#include "support/memory.h"
#include "support/path.h"

#include <ctype.h>
#include <string.h>

/* Wine keeps a link for each drive. Z: is the root unless the user has changed it. */
static char *drive_folder(char letter)
{
    char *prefix = wine_folder_choose();
    char *link = text_format("%s/dosdevices/%c:", prefix ? prefix : "", tolower(letter));
    char *folder = path_resolve(link);

    free(link);
    free(prefix);
    return folder || tolower(letter) != 'z' ? folder : text_copy("/");
}

char *host_path_of(const char *win64_path)
{
    char *copy = text_copy(win64_path), *folder = NULL;
    const char *rest = copy;

    for (char *c = copy; (c = strchr(c, '\\'));)
        *c = '/';
    if (text_starts_with(rest, "//?/"))
        rest += text_starts_with(rest, "//?/unix/") ? strlen("//?/unix") : strlen("//?/");
    if (isalpha((unsigned char)rest[0]) && text_starts_with(rest + 1, ":/"))
        folder = drive_folder(rest[0]);

    char *result = folder ? path_join(folder, rest + 3) : text_copy(rest);
    free(folder);
    free(copy);
    return result;
}
