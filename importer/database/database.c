/* Opens, checks and creates profile databases.
 *
 * Nothing is written to a file until it is known to be empty or ours. The journal is SQLite's plain
 * one, so a finished database is a single file that can be read from anywhere. */
#include "database/database.h"

#include "database/schema.h"
#include "support/file.h"
#include "support/memory.h"
#include "support/path.h"

#include <string.h>

enum { BUSY_TIMEOUT_MS = 2000 };

static const char temporary_name[] = "the temporary database";

bool database_is_sqlite(const char *path)
{
    static const char magic[] = "SQLite format 3";
    char start[sizeof magic];
    error_info ignored = {0};
    file_info info;
    FILE *file = NULL;

    if (!file_stat(path, &info, &ignored) || !info.is_regular ||
        !file_open(path, "rb", &file, &ignored))
        return false;
    bool same = fread(start, sizeof start, 1, file) == 1 && memcmp(start, magic, sizeof magic) == 0;
    fclose(file);
    return same;
}

static const char *name_of(sqlite3 *database)
{
    const char *name = sqlite3_db_filename(database, "main");

    return name && *name ? name : temporary_name;
}

bool database_fail(sqlite3 *database, error_info *error)
{
    return database_fail_with(database, sqlite3_errcode(database), error);
}

bool database_fail_with(sqlite3 *database, int status, error_info *error)
{
    const char *name = name_of(database);

    switch (status & 0xFF) {
    case SQLITE_BUSY:
        error_set(error, "%s is locked by another import or another program", name);
        return error_hint(error, "wait for that to finish or close it, then try again");
    case SQLITE_FULL:
        error_set(error, "cannot write %s: the disk is full", name);
        if (name == temporary_name)
            return error_hint(error, "free some space in the temporary folder, or import the "
                                     "traces into a database elsewhere and give that");
        return error_hint(error, "free some space and run the same command to continue; "
                                 "-totals-only needs far less");
    case SQLITE_IOERR:
        error_set(error, "cannot use %s: %s", name, sqlite3_errmsg(database));
        return error_hint(error, "check the disk, its free space and any limit on file size, then "
                                 "run the same command to continue");
    case SQLITE_READONLY:
        return error_set(error, "cannot write %s: the file or its folder is read-only", name);
    case SQLITE_NOTADB:
        error_set(error, "%s is not an SQLite database", name);
        return error_hint(error, "check the order of the arguments");
    case SQLITE_CORRUPT:
        error_set(error, "%s is damaged", name);
        return error_hint(error, "import the traces into a new database");
    default:
        return error_set(error, "%s: %s", name, sqlite3_errmsg(database));
    }
}

bool database_execute(sqlite3 *database, const char *sql, error_info *error)
{
    return sqlite3_exec(database, sql, NULL, NULL, NULL) == SQLITE_OK ||
           database_fail(database, error);
}

void database_close(sqlite3 *database)
{
    sqlite3_close_v2(database);
}

static bool open_file(const char *path, int flags, sqlite3 **database, error_info *error)
{
    /* SQLite gives names such as ":memory:" and "file:x" a meaning, unless they are absolute. */
    char *full = path ? path_for_system(path) : text_copy("");
    int status = sqlite3_open_v2(full, database, flags | SQLITE_OPEN_NOMUTEX, NULL);

    free(full);
    if (status != SQLITE_OK)
        return error_set(error, "cannot open the database %s: %s",
                         path ? path : "in temporary space",
                         path && file_is_folder(path) ? "it is a folder" : sqlite3_errstr(status));
    sqlite3_busy_timeout(*database, BUSY_TIMEOUT_MS);
    return true;
}

bool database_read_number(sqlite3 *database, const char *sql, int *number, error_info *error)
{
    sqlite3_stmt *query = NULL;
    bool ok = sqlite3_prepare_v2(database, sql, -1, &query, NULL) == SQLITE_OK &&
              sqlite3_step(query) == SQLITE_ROW;

    if (ok)
        *number = sqlite3_column_int(query, 0);
    else
        database_fail(database, error);
    sqlite3_finalize(query);
    return ok;
}

/* With `may_be_empty`, a database that holds nothing yet passes too, as version 0. */
static bool check_identity(sqlite3 *database, bool may_be_empty, int *found, error_info *error)
{
    int application = 0, version = 0, objects = 0;

    if (!database_read_number(database, "PRAGMA application_id", &application, error) ||
        !database_read_number(database, "PRAGMA user_version", &version, error) ||
        !database_read_number(database, "SELECT count(*) FROM sqlite_master", &objects, error))
        return false;
    *found = version;
    if (may_be_empty && application == 0 && version == 0 && objects == 0)
        return true;
    if (application != DATABASE_APPLICATION_ID || version < 1) {
        error_set(error, "%s is not a database that this profiler made", name_of(database));
        return error_hint(error, "import the traces into a new file");
    }
    if (version > DATABASE_SCHEMA_VERSION) {
        error_set(error, "%s has schema version %d, and this build knows up to version %d",
                  name_of(database), version, DATABASE_SCHEMA_VERSION);
        return error_hint(error, "use the release that made it, or import into a new file");
    }
    return true;
}

static bool close_unless(bool ok, sqlite3 **database)
{
    if (!ok) {
        database_close(*database);
        *database = NULL;
    }
    return ok;
}

/* A killed import leaves a journal, which only a connection that can write rolls back. */
static void recover(const char *path)
{
    char *journal = text_format("%s-journal", path);
    error_info ignored = {0};
    sqlite3 *database = NULL;
    int version;

    if (file_exists(journal) && open_file(path, SQLITE_OPEN_READWRITE, &database, &ignored)) {
        sqlite3_busy_timeout(database, 0);
        check_identity(database, false, &version, &ignored);
    }
    database_close(database);
    free(journal);
}

bool database_open(const char *path, sqlite3 **database, error_info *error)
{
    file_info info;
    int version = 0;

    *database = NULL;
    if (!file_stat(path, &info, error))
        return false;
    recover(path);
    return close_unless(
        open_file(path, SQLITE_OPEN_READONLY, database, error) &&
            database_execute(*database, "BEGIN", error) &&
            check_identity(*database, false, &version, error) &&
            (version == DATABASE_SCHEMA_VERSION || schema_disguise(*database, error)) &&
            database_execute(*database, "COMMIT", error),
        database);
}

static bool bring_up_to_date(sqlite3 *database, int version, error_info *error)
{
    return version == DATABASE_SCHEMA_VERSION ||
           (version == 0 ? schema_create(database, error) : schema_upgrade(database, error));
}

bool database_open_for_import(const char *path, sqlite3 **database, error_info *error)
{
    int version = 0;

    *database = NULL;
    /* SQLite would take a one-byte file for an empty database. */
    file_info info = {0};
    if (path && file_exists(path) && file_stat(path, &info, error) && info.size == 1)
        return error_set(error, "%s is not an SQLite database", path);

    /* The exclusive mode comes after the lock: two importers that each kept a shared lock while
     * they waited would both give up. */
    bool ok = open_file(path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, database, error) &&
              database_execute(*database, "PRAGMA cache_size = -32768; BEGIN EXCLUSIVE", error) &&
              check_identity(*database, true, &version, error) &&
              bring_up_to_date(*database, version, error) &&
              database_execute(*database, "PRAGMA locking_mode = EXCLUSIVE; COMMIT", error);
    return close_unless(ok, database);
}
