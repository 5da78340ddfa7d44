/* Windows runs Win64 programs as they are. */
#include "cli/host/win64.h"

bool win64_prepare(string_list *launcher, string_list *variables, error_info *error)
{
    (void)launcher;
    (void)variables;
    (void)error;
    return true;
}

bool win64_is_prepared(void)
{
    return true;
}

bool win64_describe(byte_buffer *description, error_info *error)
{
    (void)error;
    buffer_append_text(description, "not needed on Windows");
    return true;
}
