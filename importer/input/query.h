/* Runs one SQL statement on an input, with :run and :thread already bound.
 *
 *     run_query query = query_start(input, threads_sql);
 *     while (query_next(&query)) {
 *         int64_t id = query_integer(&query);
 *         const char *name = query_text(&query);
 *     }
 *     return query_finish(&query, error);
 *
 * Columns are read from left to right, so never read two in one expression. A failure ends the
 * rows, and query_finish reports it. */
#ifndef INPUT_QUERY_H
#define INPUT_QUERY_H

#include "input/input.h"

typedef struct {
    sqlite3 *database;
    sqlite3_stmt *statement;
    int column;
    bool failed;
} run_query;

run_query query_start(const run_input *input, const char *sql);
/* A parameter that the statement lacks is ignored. Text is copied, and may be NULL. */
void query_bind_integer(run_query *query, const char *parameter, int64_t value);
void query_bind_number(run_query *query, const char *parameter, double value);
void query_bind_text(run_query *query, const char *parameter, const char *text);

bool query_next(run_query *query);
/* NULL reads as 0, as NaN and as "". Text lasts until the next row. */
int64_t query_integer(run_query *query);
double query_number(run_query *query);
const char *query_text(run_query *query) __attribute__((returns_nonnull));

bool query_finish(run_query *query, error_info *error);

/* Describes a failure with this SQLite status. A damaged database leaves the cache. Returns false.
 */
bool input_fail(sqlite3 *database, int status, error_info *error);

#endif
