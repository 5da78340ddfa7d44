/* Rows for programs, on standard output: one description gives both CSV and JSON.
 *
 * JSON is one object, whose last member is the array of rows. CSV has the rows alone. */
#ifndef TEXT_RECORDS_H
#define TEXT_RECORDS_H

#include "output/text/json.h"
#include "support/list.h"

#define OUTPUT_FORMATS "table|csv|json"
enum { FORMAT_TABLE, FORMAT_CSV, FORMAT_JSON };

/* No count on a command line is this large. */
#define OPTION_UNSET UINT64_MAX

enum { TABLE_ROWS = 20 };

/* People get a screenful unless they ask for more, and programs get everything. */
static inline uint64_t limit_or_default(uint64_t limit, int format, uint64_t in_table)
{
    return limit != OPTION_UNSET ? limit : format == FORMAT_TABLE ? in_table : 0;
}

static inline size_t rows_shown(uint64_t limit, size_t count)
{
    return limit && limit < count ? limit : count;
}

typedef struct {
    int format;
    json_writer json; /* takes the object's other members, before records_begin_rows */
    string_list fields;
    size_t field;
} record_writer;

void records_open(record_writer *records, int format);
/* `fields` has commas between its names. Values follow in that order, row after row. */
void records_begin_rows(record_writer *records, const char *key, const char *fields);
/* NULL and NaN mean not measured: null in JSON, and an empty field in CSV. */
void records_text(record_writer *records, const char *text);
void records_number(record_writer *records, double value);
void records_integer(record_writer *records, int64_t value);
/* Writes this many fields as not measured. */
void records_skip(record_writer *records, size_t count);
void records_close(record_writer *records);

#endif
