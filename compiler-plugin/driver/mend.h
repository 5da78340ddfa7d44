/* Keeps LLD from dropping the unwind data of a stripped libstdc++.a.
 *
 * GCC puts that of each inline function and template in a COMDAT section, `.pdata$NAME`. Stripping
 * removes the symbols of those sections, as Debian's packages do, and LLD discards a COMDAT section
 * that has none. An exception that passes through such a function then crashes the program. */
#ifndef DRIVER_MEND_H
#define DRIVER_MEND_H

#include "driver/request.h"
#include "driver/toolchain.h"

/* If the command links such a library, puts a copy with those symbols in the scratch folder, and
 * adds the option that makes the linker find it first. */
bool mend_add_options(string_list *extra, const request *command, const toolchain *tools,
                      error_info *error);

#endif
