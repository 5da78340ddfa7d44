/* Lays a table's collected rows out in its file. Private to this folder. */
#ifndef PARQUET_LAYOUT_H
#define PARQUET_LAYOUT_H

#include "output/parquet/writer.h"
#include "support/buffer.h"
#include "support/map.h"

typedef struct {
    const char *name;
    parquet_kind kind;
    /* For the open row group. */
    uint64_t *present, *values; /* a 0 or 1 for each row, and a value or an index for each 1 */
    size_t count;
    pointer_map entries; /* one more than the index, by a hash */
    byte_buffer dictionary;
} parquet_column;

struct parquet_writer {
    FILE *stream;
    string_list names;
    ARRAY_OF(parquet_column) columns;
    size_t next_column, rows, dictionary_bytes; /* in the open row group */
    int64_t offset, plain_bytes, total_rows;    /* plain_bytes is the offset without deflate */
    size_t group_count;
    byte_buffer groups; /* the footer's list of them */
    byte_buffer page, deflated;
    bool failed;
};

void layout_start(parquet_writer *table);
/* Writes the open row group, and empties it. */
void layout_group(parquet_writer *table);
void layout_footer(parquet_writer *table);

#endif
