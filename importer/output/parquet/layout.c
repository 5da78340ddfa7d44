/* A row group has one page of data for each column. Integers are stored as deltas, and the rest
 * through a dictionary, since names and durations repeat. Each page is deflated.
 *
 * The ids of fields and the enumerators are those of Apache Parquet's parquet.thrift. */
#include "output/parquet/layout.h"

#include "output/parquet/encodings.h"
#include "output/parquet/thrift.h"

#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

#define MAGIC "PAR1"

enum { GZIP_WINDOW = 15 + 16 };
enum { TYPE_INT64 = 2, TYPE_DOUBLE = 5, TYPE_BYTE_ARRAY = 6 };
enum { ENCODING_PLAIN = 0, ENCODING_RLE = 3, ENCODING_DELTAS = 5, ENCODING_DICTIONARY = 8 };
enum {
    PAGE_DATA = 0,
    PAGE_DICTIONARY = 2,
    CODEC_GZIP = 2,
    REPEAT_OPTIONAL = 1,
    CONVERTED_UTF8 = 0
};

static void emit(parquet_writer *table, const void *bytes, size_t size)
{
    fwrite(bytes, 1, size, table->stream);
    table->offset += (int64_t)size;
    table->plain_bytes += (int64_t)size;
}

static void deflate_page(parquet_writer *table, const byte_buffer *page)
{
    z_stream stream = {.next_in = (const Bytef *)buffer_text(page), .avail_in = (uInt)page->size};

    buffer_truncate(&table->deflated, 0);
    table->failed |= deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW, MAX_MEM_LEVEL,
                                  Z_DEFAULT_STRATEGY) != Z_OK;
    stream.avail_out = (uInt)deflateBound(&stream, stream.avail_in);
    stream.next_out = (Bytef *)buffer_extend(&table->deflated, stream.avail_out);
    table->failed |= deflate(&stream, Z_FINISH) != Z_STREAM_END;
    buffer_truncate(&table->deflated, stream.total_out);
    deflateEnd(&stream);
}

static void write_page(parquet_writer *table, const byte_buffer *page, size_t count, int encoding)
{
    bool is_data = encoding != ENCODING_PLAIN;
    byte_buffer bytes = {0};
    thrift_struct header = {.out = &bytes};

    deflate_page(table, page);
    thrift_i32(&header, 1, is_data ? PAGE_DATA : PAGE_DICTIONARY);
    thrift_i32(&header, 2, (int64_t)page->size);
    thrift_i32(&header, 3, (int64_t)table->deflated.size);

    thrift_struct details = thrift_begin(&header, is_data ? 5 : 7);

    thrift_i32(&details, 1, (int64_t)count);
    thrift_i32(&details, 2, encoding);
    if (is_data) {
        thrift_i32(&details, 3, ENCODING_RLE); /* of definition and repetition levels */
        thrift_i32(&details, 4, ENCODING_RLE);
    }
    thrift_end(&details);
    thrift_end(&header);
    emit(table, bytes.data, bytes.size);
    emit(table, table->deflated.data, table->deflated.size);
    table->plain_bytes += (int64_t)page->size - (int64_t)table->deflated.size;
    buffer_free(&bytes);
}

static void write_data(parquet_writer *table, const parquet_column *column, int encoding)
{
    byte_buffer *page = &table->page;
    unsigned width = encoding_width(column->entries.count);

    buffer_truncate(page, 0);
    buffer_extend(page, sizeof(uint32_t));
    encoding_hybrid(page, column->present, table->rows, 1);
    memcpy(page->data, &(uint32_t){(uint32_t)(page->size - sizeof(uint32_t))}, sizeof(uint32_t));
    if (encoding == ENCODING_DELTAS) {
        encoding_deltas(page, column->values, column->count);
    } else {
        buffer_append_char(page, (char)width);
        encoding_hybrid(page, column->values, column->count, width);
    }
    write_page(table, page, table->rows, encoding);
}

/* They let a reader skip the row groups that a query rules out. */
static void describe_values(thrift_struct *statistics, const parquet_column *column, size_t rows)
{
    int64_t least = INT64_MAX, most = INT64_MIN;

    thrift_i64(statistics, 3, (int64_t)(rows - column->count));
    if (column->kind == PARQUET_INTEGER && column->count) {
        for (size_t i = 0; i < column->count; i++) {
            int64_t value = (int64_t)column->values[i];

            least = value < least ? value : least;
            most = value > most ? value : most;
        }
        thrift_binary(statistics, 5, &most, sizeof most);
        thrift_binary(statistics, 6, &least, sizeof least);
    }
    thrift_end(statistics);
}

static int type_of(const parquet_column *column)
{
    if (column->kind == PARQUET_INTEGER)
        return TYPE_INT64;
    return column->kind == PARQUET_NUMBER ? TYPE_DOUBLE : TYPE_BYTE_ARRAY;
}

static void write_chunk(parquet_writer *table, const parquet_column *column)
{
    int encoding = column->kind == PARQUET_INTEGER ? ENCODING_DELTAS : ENCODING_DICTIONARY;
    int64_t start = table->offset, plain_start = table->plain_bytes;

    if (encoding == ENCODING_DICTIONARY)
        write_page(table, &column->dictionary, column->entries.count, ENCODING_PLAIN);

    int64_t data_start = table->offset;
    thrift_struct chunk = {.out = &table->groups};

    write_data(table, column, encoding);
    thrift_i64(&chunk, 2, 0);

    thrift_struct meta = thrift_begin(&chunk, 3);

    thrift_i32(&meta, 1, type_of(column));
    thrift_list(&meta, 2, THRIFT_I32, encoding == ENCODING_DICTIONARY ? 3 : 2);
    if (encoding == ENCODING_DICTIONARY)
        thrift_zigzag(meta.out, ENCODING_PLAIN);
    thrift_zigzag(meta.out, ENCODING_RLE);
    thrift_zigzag(meta.out, encoding);
    thrift_list(&meta, 3, THRIFT_BINARY, 1);
    buffer_append_varint(meta.out, strlen(column->name));
    buffer_append_text(meta.out, column->name);
    thrift_i32(&meta, 4, CODEC_GZIP);
    thrift_i64(&meta, 5, (int64_t)table->rows);
    thrift_i64(&meta, 6, table->plain_bytes - plain_start);
    thrift_i64(&meta, 7, table->offset - start);
    thrift_i64(&meta, 9, data_start);
    if (encoding == ENCODING_DICTIONARY)
        thrift_i64(&meta, 11, start);

    thrift_struct statistics = thrift_begin(&meta, 12);

    describe_values(&statistics, column, table->rows);
    thrift_end(&meta);
    thrift_end(&chunk);
}

void layout_group(parquet_writer *table)
{
    thrift_struct group = {.out = &table->groups};
    int64_t plain_start = table->plain_bytes;

    thrift_list(&group, 1, THRIFT_STRUCT, table->columns.count);
    FOR_EACH (parquet_column, column, &table->columns) {
        write_chunk(table, column);
        column->count = 0;
        map_free(&column->entries, NULL);
        buffer_free(&column->dictionary);
    }
    thrift_i64(&group, 2, table->plain_bytes - plain_start);
    thrift_i64(&group, 3, (int64_t)table->rows);
    thrift_end(&group);
    table->total_rows += (int64_t)table->rows;
    table->group_count++;
    table->rows = table->dictionary_bytes = 0;
}

static void describe_schema(const parquet_writer *table, thrift_struct *footer)
{
    thrift_struct root = {.out = footer->out};

    thrift_list(footer, 2, THRIFT_STRUCT, 1 + table->columns.count);
    thrift_binary(&root, 4, "schema", strlen("schema"));
    thrift_i32(&root, 5, (int64_t)table->columns.count);
    thrift_end(&root);
    FOR_EACH (const parquet_column, column, &table->columns) {
        thrift_struct element = {.out = footer->out};

        thrift_i32(&element, 1, type_of(column));
        thrift_i32(&element, 3, REPEAT_OPTIONAL);
        thrift_binary(&element, 4, column->name, strlen(column->name));
        if (column->kind == PARQUET_TEXT)
            thrift_i32(&element, 6, CONVERTED_UTF8);
        thrift_end(&element);
    }
}

void layout_footer(parquet_writer *table)
{
    static const char writer[] = "nxprof version " NXP_VERSION " (build 0)";
    byte_buffer bytes = {0};
    thrift_struct footer = {.out = &bytes};

    thrift_i32(&footer, 1, 2);
    describe_schema(table, &footer);
    thrift_i64(&footer, 3, table->total_rows);
    thrift_list(&footer, 4, THRIFT_STRUCT, table->group_count);
    buffer_append(&bytes, buffer_text(&table->groups), table->groups.size);
    thrift_binary(&footer, 6, writer, strlen(writer));
    thrift_list(&footer, 7, THRIFT_STRUCT, table->columns.count);
    for (size_t i = 0; i < table->columns.count; i++) {
        thrift_struct order = {.out = &bytes}, by_type = thrift_begin(&order, 1);

        thrift_end(&by_type);
        thrift_end(&order);
    }
    thrift_end(&footer);
    emit(table, bytes.data, bytes.size);
    emit(table, &(uint32_t){(uint32_t)bytes.size}, sizeof(uint32_t));
    emit(table, MAGIC, strlen(MAGIC));
    buffer_free(&bytes);
}

void layout_start(parquet_writer *table)
{
    emit(table, MAGIC, strlen(MAGIC));
}
