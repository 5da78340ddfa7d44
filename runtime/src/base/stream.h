/* Where the runtime's messages go: standard error as it was at start-up.
 *
 * A program can close that handle, and get the same value back for a file of its own. Keeping a
 * duplicate would hold a pipe open against the program's will, so the object behind the handle is
 * checked before each write. For any thread. */
#ifndef NXP_STREAM_H
#define NXP_STREAM_H

#include "base/base.h"

enum { NXP_STREAM_LINE_SIZE = 960 };

typedef struct nxp_stream {
    HANDLE handle;
    uint64_t identity;
} nxp_stream;

void nxp_stream_remember(void);

/* `line` is UTF-8, and ends in NUL within NXP_STREAM_LINE_SIZE. Without that stream or a console,
 * it goes to a debugger, if there is one. */
void nxp_stream_write(const char *line, size_t length);

#endif
