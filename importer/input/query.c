/* A thin layer over SQLite's statements that keeps the first failure for the end. */
#include "input/query.h"

#include "database/database.h"
#include "input/cache.h"

#include <math.h>
#include <stddef.h>

run_query query_start(const run_input *input, const char *sql)
{
    run_query query = {.database = input->database};

    query.failed = sqlite3_prepare_v2(query.database, sql, -1, &query.statement, NULL) != SQLITE_OK;
    query_bind_integer(&query, ":run", input->run_id);
    query_bind_text(&query, ":thread", input->thread);
    return query;
}

static int place_of(const run_query *query, const char *parameter)
{
    return query->failed ? 0 : sqlite3_bind_parameter_index(query->statement, parameter);
}

void query_bind_integer(run_query *query, const char *parameter, int64_t value)
{
    int place = place_of(query, parameter);

    if (place)
        query->failed = sqlite3_bind_int64(query->statement, place, value) != SQLITE_OK;
}

void query_bind_number(run_query *query, const char *parameter, double value)
{
    int place = place_of(query, parameter);

    if (place)
        query->failed = sqlite3_bind_double(query->statement, place, value) != SQLITE_OK;
}

void query_bind_text(run_query *query, const char *parameter, const char *text)
{
    int place = place_of(query, parameter);

    if (place)
        query->failed =
            sqlite3_bind_text(query->statement, place, text, -1, SQLITE_TRANSIENT) != SQLITE_OK;
}

bool query_next(run_query *query)
{
    int status = query->failed ? SQLITE_ERROR : sqlite3_step(query->statement);

    query->column = 0;
    query->failed = status != SQLITE_ROW && status != SQLITE_DONE;
    return status == SQLITE_ROW;
}

int64_t query_integer(run_query *query)
{
    return sqlite3_column_int64(query->statement, query->column++);
}

double query_number(run_query *query)
{
    int column = query->column++;

    return sqlite3_column_type(query->statement, column) == SQLITE_NULL
               ? NAN
               : sqlite3_column_double(query->statement, column);
}

const char *query_text(run_query *query)
{
    const char *text = (const char *)sqlite3_column_text(query->statement, query->column++);

    return text ? text : "";
}

bool input_fail(sqlite3 *database, int status, error_info *error)
{
    database_fail_with(database, status, error);
    if ((status & 0xFF) == SQLITE_CORRUPT && cache_discard(database))
        error_hint(error, "it was only a cached copy, and is gone now: run the command again");
    return false;
}

bool query_finish(run_query *query, error_info *error)
{
    bool ok =
        !query->failed || input_fail(query->database, sqlite3_errcode(query->database), error);

    sqlite3_finalize(query->statement);
    query->statement = NULL;
    return ok;
}
