/* Collects a row group column by column, with a dictionary for each that is not of integers. */
#include "output/parquet/writer.h"

#include "nxp_hash.h"
#include "output/parquet/layout.h"
#include "support/memory.h"

#include <assert.h>
#include <math.h>
#include <string.h>

enum { GROUP_ROWS = 1 << 17, GROUP_DICTIONARY_BYTES = 16 << 20 };

parquet_writer *parquet_open(FILE *stream, const char *columns)
{
    parquet_writer *table = memory_alloc(1, sizeof *table);

    table->stream = stream;
    strings_split(&table->names, columns, ' ');
    for (size_t i = 0; i < table->names.count; i++)
        *ARRAY_PUSH(&table->columns) =
            (parquet_column){table->names.items[i] + 1, (parquet_kind)table->names.items[i][0],
                             .present = memory_alloc(GROUP_ROWS, sizeof(uint64_t)),
                             .values = memory_alloc(GROUP_ROWS, sizeof(uint64_t))};
    layout_start(table);
    return table;
}

bool parquet_close(parquet_writer *table, error_info *error)
{
    assert(table->next_column == 0);
    if (table->rows)
        layout_group(table);
    layout_footer(table);

    bool ok = !table->failed || error_set(error, "there is no memory to compress a Parquet page");

    for (size_t i = 0; i < table->columns.count; i++) {
        free(table->columns.items[i].present);
        free(table->columns.items[i].values);
    }
    ARRAY_FREE(&table->columns);
    strings_free(&table->names);
    buffer_free(&table->groups);
    buffer_free(&table->page);
    buffer_free(&table->deflated);
    free(table);
    return ok;
}

parquet_kind parquet_next_kind(const parquet_writer *table)
{
    return table->columns.items[table->next_column].kind;
}

const char *parquet_next_name(const parquet_writer *table)
{
    return table->next_column ? table->names.items[table->next_column] + 1 : NULL;
}

static void add_value(parquet_writer *table, bool is_present, uint64_t value)
{
    parquet_column *column = &table->columns.items[table->next_column];

    column->present[table->rows] = is_present;
    column->values[column->count] = value;
    column->count += is_present;
    if (++table->next_column < table->columns.count)
        return;
    table->next_column = 0;
    if (++table->rows == GROUP_ROWS || table->dictionary_bytes > GROUP_DICTIONARY_BYTES)
        layout_group(table);
}

static void add_entry(parquet_writer *table, uint64_t key, const void *bytes, size_t size)
{
    parquet_column *column = &table->columns.items[table->next_column];
    size_t number = map_get_number(&column->entries, key);

    if (!number) {
        number = column->entries.count + 1;
        map_set_number(&column->entries, key, number);
        if (column->kind == PARQUET_TEXT)
            buffer_append(&column->dictionary, &(uint32_t){(uint32_t)size}, sizeof(uint32_t));
        buffer_append(&column->dictionary, bytes, size);
        table->dictionary_bytes += size;
    }
    add_value(table, true, number - 1);
}

void parquet_null(parquet_writer *table)
{
    add_value(table, false, 0);
}

void parquet_integer(parquet_writer *table, int64_t value)
{
    assert(parquet_next_kind(table) == PARQUET_INTEGER);
    add_value(table, true, (uint64_t)value);
}

void parquet_number(parquet_writer *table, double value)
{
    uint64_t bits;

    assert(parquet_next_kind(table) == PARQUET_NUMBER);
    memcpy(&bits, &value, sizeof bits);
    if (isnan(value))
        parquet_null(table);
    else
        add_entry(table, bits, &value, sizeof value);
}

void parquet_text(parquet_writer *table, const char *text)
{
    size_t size = text ? strlen(text) : 0;

    assert(parquet_next_kind(table) == PARQUET_TEXT);
    if (text)
        add_entry(table, nxp_hash(0, text, size), text, size);
    else
        parquet_null(table);
}
