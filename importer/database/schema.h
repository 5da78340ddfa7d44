/* Gives a database today's schema, which importer/database/sql defines.
 *
 * A schema only ever adds tables, columns and indexes, and views hold no data. So one migration
 * serves every earlier version: add what is missing, and make the views anew. */
#ifndef DATABASE_SCHEMA_H
#define DATABASE_SCHEMA_H

#include "database/database.h"

#include <stdint.h>

/* Writes, within the caller's transaction. An empty database has version 0. */
bool schema_upgrade(sqlite3 *database, int version, error_info *error);

/* Leaves the file alone: temporary tables and views make an earlier version read as today's. */
bool schema_disguise(sqlite3 *database, error_info *error);

/* Hides each of the tables, which end with NULL, behind an empty temporary one of the same shape.
 * The views then read those. */
bool schema_shadow(sqlite3 *database, const char *const *tables, error_info *error);

/* Changes whenever the schema's text does. */
uint64_t schema_fingerprint(void);

#endif
