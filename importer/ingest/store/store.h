/* The connection through which traces are written: cached statements, and batches of rows.
 *
 * The first failure is described in `error` and sticks. Later calls do nothing, so do a piece of
 * work and then look at `failed` once. */
#ifndef STORE_STORE_H
#define STORE_STORE_H

#include "database/database.h"
#include "support/list.h"
#include "support/memory.h"

#include <stdint.h>

enum { BATCH_ROWS = 64, BATCH_MAX_COLUMNS = 15 };

/* How to insert many rows of numbers. */
typedef struct {
    const char *table, *row; /* the second is what follows VALUES for one */
    /* For totals: a row whose `key` is there already adds to that row's `sums`, which are columns
     * with spaces between, and makes the `other` assignments. */
    const char *key, *sums, *other;
} batch_shape;

typedef struct {
    const batch_shape *shape;
    sqlite3_stmt *many, *one;
    size_t columns, rows;
    int64_t values[BATCH_ROWS * BATCH_MAX_COLUMNS];
    int64_t bound[BATCH_ROWS * BATCH_MAX_COLUMNS]; /* the parameters that `many` holds */
} row_batch;

typedef struct {
    const char *sql;
    sqlite3_stmt *statement;
} cached_statement;

/* Set the first two fields, and zero the rest. */
typedef struct {
    sqlite3 *database; /* borrowed */
    error_info *error;
    int64_t trace_id;
    bool failed;
    bool database_failed; /* the fault is not the trace's, so other files would fare no better */
    bool shared;          /* readers have been let in beside the writing */
    ARRAY_OF(cached_statement) statements;
    ARRAY_OF(row_batch) batches;
    row_batch *latest; /* of those; rows mostly come in long series for one table */
} trace_store;

typedef struct {
    int type; /* SQLITE_INTEGER and the like */
    int64_t integer;
    double real;
    const void *bytes;
    size_t size;
} sql_value;

/* SQLite's integers are signed, and only damage gives a count or a time too large for them. */
static inline int64_t store_number(uint64_t number)
{
    return number > INT64_MAX ? INT64_MAX : (int64_t)number;
}

#define SQL_NULL ((sql_value){.type = SQLITE_NULL})
#define SQL_INT(x) ((sql_value){.type = SQLITE_INTEGER, .integer = (int64_t)(x)})
#define SQL_NUMBER(x) SQL_INT(store_number(x))
#define SQL_REAL(x) ((sql_value){.type = SQLITE_FLOAT, .real = (x)})
#define SQL_TEXT(x) ((sql_value){.type = SQLITE_TEXT, .bytes = (x)}) /* NULL stays NULL */
#define SQL_BLOB(x, n) ((sql_value){.type = SQLITE_BLOB, .bytes = (x), .size = (n)})
/* An enumerator's name. One from a later runtime is "unknown". */
#define SQL_NAME(names, x) SQL_TEXT((x) < COUNT_OF(names) ? (names)[x] : "unknown")
#define SQL_VALUES(...)                                                                            \
    (const sql_value[]){__VA_ARGS__}, sizeof((sql_value[]){__VA_ARGS__}) / sizeof(sql_value)

/* In each of these `sql` is one statement, and a literal: its address finds it in the cache. */

/* Returns the number of rows that it changed. */
int store_run(trace_store *store, const char *sql, const sql_value *values, size_t count);
/* Returns the id of the row that it inserted. */
int64_t store_insert(trace_store *store, const char *sql, const sql_value *values, size_t count);
/* As store_run, with the columns of another statement's row as the first values. */
void store_run_row(trace_store *store, const char *sql, sqlite3_stmt *row, const sql_value *values,
                   size_t count);
/* Returns the statement on its first row, or NULL. Reset it, or step it to its end. */
sqlite3_stmt *store_query(trace_store *store, const char *sql, const sql_value *values,
                          size_t count);
bool store_next(trace_store *store, sqlite3_stmt *query);
/* Takes store_query's arguments. A loop that is left early must reset the row. */
#define FOR_EACH_ROW(row, store, ...)                                                              \
    for (sqlite3_stmt * (row) = store_query(store, __VA_ARGS__); (row);                            \
         (row) = store_next(store, row) ? (row) : NULL)
/* The first value of the first row, or 0. */
int64_t store_integer(trace_store *store, const char *sql, const sql_value *values, size_t count);

static inline uint64_t column_hex(sqlite3_stmt *row, int column)
{
    return column_text(row, column) ? strtoull(column_text(row, column), NULL, 16) : 0;
}

/* Runs any number of statements, and caches none. */
void store_script(trace_store *store, const char *sql);

/* In a batch, the value that stands for NULL. */
enum { STORE_NULL = -1 };

#define STORE_ADD_VALUES(store, shape, ...)                                                        \
    store_add_row(store, shape, (const int64_t[]){__VA_ARGS__},                                    \
                  sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t))

/* Queues a row. It reaches the database at store_flush at the latest. */
void store_add_row(trace_store *store, const batch_shape *shape, const int64_t *values,
                   size_t columns);
void store_flush(trace_store *store);

/* The first one lets readers in: see database_share. */
void store_begin(trace_store *store);
void store_commit(trace_store *store);
/* Fails because of what the trace holds. */
void store_refuse(trace_store *store, const char *format, ...) PRINTF_LIKE(2, 3);
/* Rolls back what was not committed, and readies the store for another trace. */
void store_reset(trace_store *store);
/* Returns false if it had failed. */
bool store_close(trace_store *store);

#endif
