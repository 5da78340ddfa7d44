/* The name that starts every message. It stands apart from error.c, which allocates, because the
 * allocator needs it too. */
#include "support/error.h"

static const char *program = "nxprof";

void error_set_program(const char *name)
{
    program = name;
}

const char *error_program(void)
{
    return program;
}
