/* Runs the importer's statements. A batch goes in 64 rows at a time, which doubles the rate. */
#include "ingest/store/store.h"

#include "database/sharing.h"
#include "support/buffer.h"

#include <assert.h>
#include <string.h>

static void fail(trace_store *store)
{
    if (!store->failed) {
        database_fail(store->database, store->error);
        store->failed = store->database_failed = true;
    }
}

void store_refuse(trace_store *store, const char *format, ...)
{
    byte_buffer message = {0};

    BUFFER_FORMAT(&message, format);
    if (!store->failed)
        error_set(store->error, "%s", buffer_text(&message));
    store->failed = true;
    buffer_free(&message);
}

static sqlite3_stmt *prepare(trace_store *store, const char *sql)
{
    sqlite3_stmt *statement = NULL;

    if (sqlite3_prepare_v2(store->database, sql, -1, &statement, NULL) != SQLITE_OK)
        fail(store);
    return statement;
}

static sqlite3_stmt *find_statement(trace_store *store, const char *sql)
{
    for (size_t i = 0; i < store->statements.count; i++)
        if (store->statements.items[i].sql == sql)
            return store->statements.items[i].statement;

    sqlite3_stmt *statement = prepare(store, sql);

    *ARRAY_PUSH(&store->statements) = (cached_statement){sql, statement};
    return statement;
}

static int bind_value(sqlite3_stmt *statement, int index, const sql_value *value)
{
    switch (value->type) {
    case SQLITE_INTEGER:
        return sqlite3_bind_int64(statement, index, value->integer);
    case SQLITE_FLOAT:
        return sqlite3_bind_double(statement, index, value->real);
    case SQLITE_TEXT:
        return sqlite3_bind_text(statement, index, value->bytes, -1, SQLITE_STATIC);
    case SQLITE_BLOB:
        return sqlite3_bind_blob64(statement, index, value->bytes, value->size, SQLITE_STATIC);
    default:
        return sqlite3_bind_null(statement, index);
    }
}

bool store_next(trace_store *store, sqlite3_stmt *query)
{
    int status = sqlite3_step(query);

    if (status == SQLITE_ROW)
        return true;
    if (status != SQLITE_DONE)
        fail(store);
    sqlite3_reset(query);
    return false;
}

sqlite3_stmt *store_query(trace_store *store, const char *sql, const sql_value *values,
                          size_t count)
{
    sqlite3_stmt *statement = store->failed ? NULL : find_statement(store, sql);

    if (!statement)
        return NULL;
    assert((size_t)sqlite3_bind_parameter_count(statement) == count);
    for (size_t i = 0; i < count; i++)
        if (bind_value(statement, (int)i + 1, &values[i]) != SQLITE_OK)
            fail(store);
    return !store->failed && store_next(store, statement) ? statement : NULL;
}

int store_run(trace_store *store, const char *sql, const sql_value *values, size_t count)
{
    sqlite3_reset(store_query(store, sql, values, count));
    return store->failed ? 0 : sqlite3_changes(store->database);
}

void store_run_row(trace_store *store, const char *sql, sqlite3_stmt *row, const sql_value *values,
                   size_t count)
{
    sqlite3_stmt *statement = store->failed ? NULL : find_statement(store, sql);
    int columns = sqlite3_column_count(row);

    for (int i = 0; statement && i < columns + (int)count; i++)
        if ((i < columns ? sqlite3_bind_value(statement, i + 1, sqlite3_column_value(row, i))
                         : bind_value(statement, i + 1, &values[i - columns])) != SQLITE_OK)
            fail(store);
    if (statement && !store->failed)
        store_next(store, statement);
}

int64_t store_insert(trace_store *store, const char *sql, const sql_value *values, size_t count)
{
    store_run(store, sql, values, count);
    return sqlite3_last_insert_rowid(store->database);
}

int64_t store_integer(trace_store *store, const char *sql, const sql_value *values, size_t count)
{
    sqlite3_stmt *query = store_query(store, sql, values, count);
    int64_t integer = query ? sqlite3_column_int64(query, 0) : 0;

    sqlite3_reset(query);
    return integer;
}

void store_script(trace_store *store, const char *sql)
{
    if (!store->failed && sqlite3_exec(store->database, sql, NULL, NULL, NULL) != SQLITE_OK)
        fail(store);
}

static sqlite3_stmt *prepare_rows(trace_store *store, const batch_shape *shape, size_t rows)
{
    byte_buffer sql = {0};
    string_list sums = {0};

    /* Any failure rolls the whole transaction back. Saying so spares a journal per statement. */
    buffer_printf(&sql, "INSERT OR ROLLBACK INTO %s", shape->table);
    for (size_t i = 0; i < rows; i++)
        buffer_printf(&sql, "%s%s", i ? "," : " VALUES ", shape->row);
    if (shape->key) {
        buffer_printf(&sql, " ON CONFLICT (%s) DO UPDATE SET %s", shape->key,
                      shape->other ? shape->other : "");
        strings_split(&sums, shape->sums, ' ');
    }
    for (size_t i = 0; i < sums.count; i++)
        buffer_printf(&sql, "%s%s = %s + excluded.%s", i || shape->other ? ", " : "", sums.items[i],
                      sums.items[i], sums.items[i]);
    strings_free(&sums);

    sqlite3_stmt *statement = prepare(store, buffer_text(&sql));

    buffer_free(&sql);
    return statement;
}

static void insert_rows(trace_store *store, row_batch *batch, size_t first, size_t rows)
{
    sqlite3_stmt **statement = rows == 1 ? &batch->one : &batch->many;
    const int64_t *values = batch->values + first * batch->columns;
    int count = (int)(rows * batch->columns);
    bool is_bound = rows > 1 && *statement;
    int changed[BATCH_ROWS * BATCH_MAX_COLUMNS], changes = 0;

    if (!store->failed && !*statement)
        *statement = prepare_rows(store, batch->shape, rows);
    if (store->failed)
        return;
    /* A statement keeps its parameters, and many recur. This loop has no branch to mispredict. */
    for (int i = 0; i < count; i++) {
        changed[changes] = i;
        changes += !is_bound | (values[i] != batch->bound[i]);
    }
    for (int i = 0; i < changes; i++) {
        if (values[changed[i]] == STORE_NULL)
            sqlite3_bind_null(*statement, changed[i] + 1);
        else
            sqlite3_bind_int64(*statement, changed[i] + 1, values[changed[i]]);
    }
    if (rows > 1)
        memcpy(batch->bound, values, (size_t)count * sizeof *values);
    store_next(store, *statement);
}

static row_batch *find_batch(trace_store *store, const batch_shape *shape, size_t columns)
{
    for (size_t i = 0; i < store->batches.count; i++)
        if (store->batches.items[i].shape == shape)
            return &store->batches.items[i];

    row_batch *batch = ARRAY_PUSH(&store->batches);

    assert(columns <= BATCH_MAX_COLUMNS);
    *batch = (row_batch){shape, .columns = columns};
    return batch;
}

void store_add_row(trace_store *store, const batch_shape *shape, const int64_t *values,
                   size_t columns)
{
    if (!store->latest || store->latest->shape != shape)
        store->latest = find_batch(store, shape, columns);

    row_batch *batch = store->latest;

    memcpy(batch->values + batch->rows * columns, values, columns * sizeof *values);
    if (++batch->rows == BATCH_ROWS) {
        insert_rows(store, batch, 0, BATCH_ROWS);
        batch->rows = 0;
    }
}

void store_flush(trace_store *store)
{
    for (size_t i = 0; i < store->batches.count; i++) {
        row_batch *batch = &store->batches.items[i];

        for (size_t row = 0; row < batch->rows; row++)
            insert_rows(store, batch, row, 1);
        batch->rows = 0;
    }
}

void store_begin(trace_store *store)
{
    if (!store->failed && !store->shared && !(store->shared = database_share(store->database)))
        fail(store);
    store_run(store, "BEGIN IMMEDIATE", NULL, 0);
}

void store_commit(trace_store *store)
{
    store_flush(store);
    store_run(store, "COMMIT", NULL, 0);
}

void store_reset(trace_store *store)
{
    for (size_t i = 0; i < store->batches.count; i++)
        store->batches.items[i].rows = 0;
    if (!sqlite3_get_autocommit(store->database))
        sqlite3_exec(store->database, "ROLLBACK", NULL, NULL, NULL);
    store->trace_id = 0;
    store->failed = store->database_failed = false;
}

bool store_close(trace_store *store)
{
    for (size_t i = 0; i < store->statements.count; i++)
        sqlite3_finalize(store->statements.items[i].statement);
    ARRAY_FREE(&store->statements);
    for (size_t i = 0; i < store->batches.count; i++) {
        sqlite3_finalize(store->batches.items[i].many);
        sqlite3_finalize(store->batches.items[i].one);
    }
    ARRAY_FREE(&store->batches);
    store->latest = NULL;
    return !store->failed;
}
