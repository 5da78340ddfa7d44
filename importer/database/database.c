/* Opens, checks and creates profile databases.
 *
 * Nothing is written to a file until it is known to be empty or ours. */
#include "database/database.h"

#include "database/schema.h"
#include "support/file.h"
#include "support/memory.h"
#include "support/path.h"

#include <string.h>

/* The byte of SQLite's header that is 2 in a database with a write-ahead log. */
enum { LOG_VERSION_AT = 18 };

static const char temporary_name[] = "the temporary database";

bool database_is_sqlite(const char *path)
{
    static const char magic[] = "SQLite format 3";
    char start[sizeof magic];

    return file_read_start(path, start, sizeof start) == sizeof start &&
           memcmp(start, magic, sizeof magic) == 0;
}

static bool uses_log(const char *path)
{
    char start[LOG_VERSION_AT + 1] = {0};

    return database_is_sqlite(path) && file_read_start(path, start, sizeof start) &&
           start[LOG_VERSION_AT] == 2;
}

static bool has_beside(const char *path, const char *suffix)
{
    char *real = path_resolve(path), *beside = text_format("%s%s", real ? real : path, suffix);
    bool found = file_exists(beside);

    free(beside);
    free(real);
    return found;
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
                                 "-calls packed or -totals-only needs far less");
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

/* Takes `path`. SQLite cannot read a database that asks for a log, where it may not make one,
 * unless it is told that nobody will write. */
static char *immutable_uri(char *path)
{
    byte_buffer uri = {0};

    buffer_append_text(&uri, "file:");
    for (const char *c = path; *c; c++)
        buffer_printf(&uri, "%%%02X", (unsigned char)*c);
    buffer_append_text(&uri, "?immutable=1");
    free(path);
    return buffer_take(&uri);
}

static bool open_file(const char *path, int flags, sqlite3 **database, error_info *error)
{
    /* SQLite gives names such as ":memory:" and "file:x" a meaning, unless they are absolute. */
    char *full = path ? path_for_system(path) : text_copy("");

    if (flags & SQLITE_OPEN_URI)
        full = immutable_uri(full);

    int status = sqlite3_open_v2(full, database, flags | SQLITE_OPEN_NOMUTEX, NULL);

    free(full);
    if (status != SQLITE_OK)
        return error_set(error, "cannot open the database %s: %s",
                         path ? path : "in temporary space",
                         path && file_is_folder(path) ? "it is a folder" : sqlite3_errstr(status));
    sqlite3_busy_timeout(*database, DATABASE_BUSY_TIMEOUT_MS);
    /* Only the import whose turn it is copies the log: log_copier.c says why. Closing a connection
     * and leaving WAL mode copy it too, but under a lock that keeps all others out. */
    sqlite3_wal_autocheckpoint(*database, 0);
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

/* A killed import leaves a journal or a log, and so does one that a reader outlasted. Only a
 * connection that can write makes the database a single file again. Returns false if this one
 * cannot even read it. */
static bool recover(const char *path)
{
    sqlite3 *database = NULL;
    bool logged = uses_log(path), readable = true;
    int version = 0;

    if ((logged || has_beside(path, "-journal")) &&
        open_file(path, SQLITE_OPEN_READWRITE, &database, IGNORE_ERROR)) {
        sqlite3_busy_timeout(database, 0);
        if (!check_identity(database, false, &version, IGNORE_ERROR))
            readable = sqlite3_errcode(database) != SQLITE_CANTOPEN &&
                       sqlite3_errcode(database) != SQLITE_READONLY;
        else if (logged && version == DATABASE_SCHEMA_VERSION)
            sqlite3_exec(database, "PRAGMA journal_mode = DELETE", NULL, NULL, NULL);
    }
    database_close(database);
    return readable || !logged;
}

bool database_open(const char *path, sqlite3 **database, error_info *error)
{
    int version = 0;

    *database = NULL;
    if (!file_stat(path, &(file_info){0}, error))
        return false;

    bool frozen = !recover(path) && !has_beside(path, "-wal");

    return close_unless(
        open_file(path, SQLITE_OPEN_READONLY | (frozen ? SQLITE_OPEN_URI : 0), database, error) &&
            database_execute(*database, "BEGIN", error) &&
            check_identity(*database, false, &version, error) &&
            (version == DATABASE_SCHEMA_VERSION || schema_disguise(*database, error)) &&
            database_execute(*database, "COMMIT", error),
        database);
}

bool database_open_to_write(const char *path, unsigned hints, sqlite3 **database, error_info *error)
{
    int version = 0;

    *database = NULL;
    /* SQLite would take a one-byte file for an empty database. */
    file_info info = {0};
    if (path && file_stat(path, &info, IGNORE_ERROR) && info.size == 1)
        return error_set(error, "%s is not an SQLite database", path);

    bool ok = open_file(path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, database, error) &&
              (!(hints & DATABASE_SCRATCH) ||
               database_execute(*database, "PRAGMA synchronous = OFF", error)) &&
              (!(hints & DATABASE_LARGE) ||
               database_execute(*database, "PRAGMA page_size = 32768", error)) &&
              database_execute(*database, "PRAGMA cache_size = -32768; BEGIN IMMEDIATE", error) &&
              check_identity(*database, true, &version, error) &&
              schema_upgrade(*database, version, error) &&
              database_execute(*database, "COMMIT", error);
    return close_unless(ok, database);
}

bool database_copy(sqlite3 *original, sqlite3 **copy, error_info *error)
{
    int version = 0;

    if (!open_file(NULL, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, copy, error))
        return close_unless(false, copy);

    sqlite3_backup *backup = sqlite3_backup_init(*copy, "main", original, "main");
    int status = backup ? sqlite3_backup_step(backup, -1) : sqlite3_errcode(*copy);

    sqlite3_backup_finish(backup);
    return close_unless((status == SQLITE_DONE || database_fail_with(*copy, status, error)) &&
                            check_identity(*copy, false, &version, error) &&
                            schema_upgrade(*copy, version, error),
                        copy);
}
