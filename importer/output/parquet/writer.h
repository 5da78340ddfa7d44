/* Writes one flat Parquet table, a value at a time, in bounded memory.
 *
 *     parquet_writer *table = parquet_open(stream, "#id $name %seconds");
 *     parquet_integer(table, 1), parquet_text(table, "main"), parquet_number(table, 0.5);
 *     ok = parquet_close(table, error);
 *
 * Values go from left to right, row after row. Every column can be NULL. */
#ifndef PARQUET_WRITER_H
#define PARQUET_WRITER_H

#include "support/error.h"

#include <stdint.h>
#include <stdio.h>

/* The marks before the names of columns. */
typedef enum { PARQUET_INTEGER = '#', PARQUET_NUMBER = '%', PARQUET_TEXT = '$' } parquet_kind;

typedef struct parquet_writer parquet_writer;

/* Borrows the stream, whose owner checks it for errors. */
parquet_writer *parquet_open(FILE *stream, const char *columns);
bool parquet_close(parquet_writer *table, error_info *error);

/* That of the column whose value is due. */
parquet_kind parquet_next_kind(const parquet_writer *table);
/* Its name, or NULL between rows. */
const char *parquet_next_name(const parquet_writer *table);

void parquet_null(parquet_writer *table);
void parquet_integer(parquet_writer *table, int64_t value);
/* NaN and a NULL text are NULL. Text is valid UTF-8. */
void parquet_number(parquet_writer *table, double value);
void parquet_text(parquet_writer *table, const char *text);

#endif
