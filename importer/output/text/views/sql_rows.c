/* A table is printed in parts, each under its own titles. Blobs are shown in hexadecimal. */
#include "output/text/views/sql_rows.h"

#include "output/text/records.h"
#include "output/text/table.h"
#include "support/memory.h"
#include "support/utf8.h"

enum { ROWS_IN_A_PART = 10000 };

static const char *text_of(sqlite3_stmt *row, int column, byte_buffer *scratch)
{
    if (sqlite3_column_type(row, column) != SQLITE_BLOB)
        return (const char *)sqlite3_column_text(row, column);

    const unsigned char *bytes = sqlite3_column_blob(row, column);

    buffer_truncate(scratch, 0);
    for (int i = 0; i < sqlite3_column_bytes(row, column); i++)
        buffer_printf(scratch, "%02X", bytes[i]);
    return buffer_text(scratch);
}

/* JSON needs them distinct, so a repeated one gets a number, as in SQLite's own tables. */
static void name_columns(sqlite3_stmt *statement, string_list *names)
{
    for (int i = 0; i < sqlite3_column_count(statement); i++) {
        char *name = text_copy(sqlite3_column_name(statement, i));

        for (int number = 1; strings_contain(names, name); number++) {
            free(name);
            name = text_format("%s:%d", sqlite3_column_name(statement, i), number);
        }
        strings_add_owned(names, name);
    }
}

static int print_records(sqlite3_stmt *row, int status, const string_list *names, int format)
{
    record_writer records;
    byte_buffer scratch = {0};

    /* The names may hold commas, which records_begin_rows would split them at. */
    records_open(&records, format);
    strings_add_all(&records.fields, names);
    json_begin_array(&records.json, "rows");
    for (size_t i = 0; format == FORMAT_CSV && i < names->count; i++)
        records_text(&records, names->items[i]);
    for (; status == SQLITE_ROW && !ferror(stdout); status = sqlite3_step(row)) {
        for (int i = 0; i < (int)names->count; i++) {
            if (sqlite3_column_type(row, i) == SQLITE_INTEGER)
                records_integer(&records, sqlite3_column_int64(row, i));
            else if (sqlite3_column_type(row, i) == SQLITE_FLOAT)
                records_number(&records, sqlite3_column_double(row, i));
            else
                records_text(&records, text_of(row, i, &scratch));
        }
    }
    records_close(&records);
    buffer_free(&scratch);
    return status;
}

static int print_table(sqlite3_stmt *row, int status, const string_list *names)
{
    table_column *columns = memory_alloc(names->count, sizeof *columns);
    text_table table = {.columns = columns, .column_count = names->count};
    byte_buffer scratch = {0};

    for (size_t i = 0; i < names->count; i++)
        columns[i].title = utf8_printable(names->items[i]);
    if (status == SQLITE_DONE)
        note_print("the query gave no rows");
    for (size_t rows = 1; status == SQLITE_ROW && !ferror(stdout);
         status = sqlite3_step(row), rows++) {
        for (int i = 0; i < (int)names->count; i++) {
            if (sqlite3_column_type(row, i) == SQLITE_TEXT)
                columns[i].kind = COLUMN_TEXT;

            const char *text = text_of(row, i, &scratch);

            /* A column of empty cells would be left out. */
            table_add(&table, text && *text ? STYLE_PLAIN : STYLE_DIM,
                      !text   ? "NULL"
                      : *text ? text
                              : "''");
        }
        if (rows % ROWS_IN_A_PART == 0)
            table_print(&table);
    }
    table_print(&table);
    for (size_t i = 0; i < names->count; i++)
        free((void *)columns[i].title);
    free(columns);
    buffer_free(&scratch);
    return status;
}

int sql_print_rows(sqlite3_stmt *statement, int format)
{
    string_list names = {0};
    int status = sqlite3_step(statement);

    if (status != SQLITE_ROW && status != SQLITE_DONE)
        return status;
    name_columns(statement, &names);
    status = format == FORMAT_TABLE ? print_table(statement, status, &names)
                                    : print_records(statement, status, &names, format);
    strings_free(&names);
    /* Rows are left only if standard output has failed, which is reported at the program's end. */
    return status == SQLITE_ROW ? SQLITE_DONE : status;
}
