/* Most commands need no temporary file, so the folder is not made until one does. */
#include "driver/scratch.h"

#include "support/file.h"
#include "support/memory.h"
#include "support/utf8.h"

#include <string.h>

static char *folder;
static unsigned names_given;

const char *scratch_folder(error_info *error)
{
    return folder || folder_make_temporary(NULL, "nxcc", &folder, error) ? folder : NULL;
}

char *scratch_path(const char *extension, error_info *error)
{
    return scratch_folder(error) ? text_format("%s/%u%s", folder, ++names_given, extension) : NULL;
}

char *scratch_response(const byte_buffer *text, quoting_style style, error_info *error)
{
    /* Without a byte order mark, link.exe takes the file for ANSI, and LLVM's tools for UTF-8. */
    char *whole = text_format("%s%s\n", style == QUOTING_MICROSOFT_LINKER ? UTF8_MARK : "",
                              buffer_text(text));
    char *path = scratch_path(".rsp", error), *argument = NULL;

    if (path && file_write(path, whole, strlen(whole), error))
        argument = text_format("@%s", path);
    free(path);
    free(whole);
    return argument;
}

void scratch_remove(void)
{
    folder_remove(folder);
    free(folder);
    folder = NULL;
}
