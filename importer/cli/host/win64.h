/* How this host runs a Win64 program. */
#ifndef HOST_WIN64_H
#define HOST_WIN64_H

#include "support/buffer.h"
#include "support/list.h"

/* For hints: how to get Wine. */
#define WIN64_WINE_INSTALL "(Debian: apt install wine wine64-preloader)"

/* Adds the words that go before a Win64 program's name, and the variables that it needs. Under
 * Wine this makes the prefix if there is none. */
bool win64_prepare(string_list *launcher, string_list *variables, error_info *error);
/* Whether win64_prepare has nothing left to make. */
bool win64_is_prepared(void);
/* Appends what would run the programs, without changing anything. */
bool win64_describe(byte_buffer *description, error_info *error);

#endif
