/* Replaces entries in the modules' import tables with thunks. Runs under the loader lock.
 *
 * Whatever was in an entry is still called, so a program's own hooks work. GetProcAddress gives the
 * same thunks. That covers delay imports, and programs that find an entry by its value. */
#ifndef NXP_IMPORT_TABLES_H
#define NXP_IMPORT_TABLES_H

#include "imports/call.h"

/* Must be among the hooks that are added. */
extern const nxp_import_hooks nxp_lookup_hooks;

/* Makes the thunks. Where that or a table is refused, the user is told, once. */
bool nxp_tables_init(void);

/* In every loaded module, unless that has been done. */
void nxp_tables_replace_all(void);
void nxp_tables_replace(uint8_t *image);

/* Puts back each entry that still holds a thunk. */
void nxp_tables_restore_all(void);

#endif
