/* CSV is RFC 4180's with LF line ends, and safe to open in a spreadsheet or print. */
#include "output/text/records.h"

#include "support/utf8.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

void records_open(record_writer *records, int format)
{
    *records = (record_writer){.format = format, .json.stream = format == FORMAT_JSON ? stdout : 0};
    json_begin_object(&records->json, NULL);
}

/* Returns the field's name. */
static const char *begin_field(record_writer *records)
{
    if (records->format == FORMAT_JSON && records->field == 0) {
        json_new_line(&records->json);
        json_begin_object(&records->json, NULL);
    }
    return records->fields.items[records->field];
}

static void end_field(record_writer *records)
{
    bool is_last = !records->fields.items[++records->field];

    if (records->format == FORMAT_CSV)
        putchar(is_last ? '\n' : ',');
    else if (is_last)
        json_end_object(&records->json);
    if (is_last)
        records->field = 0;
}

void records_begin_rows(record_writer *records, const char *key, const char *fields)
{
    strings_split(&records->fields, fields, ',');
    json_new_line(&records->json);
    json_begin_array(&records->json, key);
    if (records->format == FORMAT_CSV)
        puts(fields);
}

static void print_csv_text(const char *text)
{
    char *printable = utf8_printable(text);
    bool quoted = strpbrk(printable, "\",;");

    if (quoted)
        putchar('"');
    /* A spreadsheet would run these as a formula. */
    if (strspn(printable + strspn(printable, " "), "=+-@"))
        putchar('\'');
    for (const char *at = printable; *at; at++) {
        if (*at == '"')
            putchar('"');
        putchar(*at);
    }
    if (quoted)
        putchar('"');
    free(printable);
}

void records_text(record_writer *records, const char *text)
{
    const char *key = begin_field(records);

    if (records->format == FORMAT_JSON)
        json_text(&records->json, key, text);
    else if (text)
        print_csv_text(text);
    end_field(records);
}

void records_number(record_writer *records, double value)
{
    const char *key = begin_field(records);

    if (records->format == FORMAT_JSON)
        json_number(&records->json, key, value);
    else if (isfinite(value))
        printf("%.15g", value);
    end_field(records);
}

void records_integer(record_writer *records, int64_t value)
{
    const char *key = begin_field(records);

    if (records->format == FORMAT_JSON)
        json_integer(&records->json, key, value);
    else
        printf("%" PRId64, value);
    end_field(records);
}

void records_skip(record_writer *records, size_t count)
{
    while (count--)
        records_text(records, NULL);
}

void records_close(record_writer *records)
{
    json_end_array(&records->json);
    json_end_object(&records->json);
    if (records->format == FORMAT_JSON)
        json_finish(&records->json);
    buffer_free(&records->json.out);
    strings_free(&records->fields);
}
