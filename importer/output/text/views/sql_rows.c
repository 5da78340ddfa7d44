/* A table is printed in parts, each under its own titles. Blobs are shown in hexadecimal. */
#include "output/text/views/sql_rows.h"

#include "output/text/sheet.h"
#include "support/memory.h"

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

static void put_value(sheet *out, const char *name, sqlite3_stmt *row, int column,
                      byte_buffer *scratch)
{
    int type = sqlite3_column_type(row, column);

    if (printing_for_people()) {
        const char *text = text_of(row, column, scratch);
        /* A column of empty cells would be left out. */
        sheet_cell *cell = sheet_text(out, name, !text ? "NULL" : *text ? text : "''");

        cell->unit = type == SQLITE_TEXT ? UNIT_TEXT : UNIT_WORD;
        cell->style = text && *text ? STYLE_PLAIN : STYLE_DIM;
    } else if (type == SQLITE_INTEGER) {
        sheet_integer(out, name, sqlite3_column_int64(row, column));
    } else if (type == SQLITE_FLOAT) {
        sheet_number(out, name, UNIT_NUMBER, sqlite3_column_double(row, column));
    } else {
        sheet_text(out, name, text_of(row, column, scratch));
    }
}

int sql_print_rows(sqlite3_stmt *statement)
{
    string_list names = {0};
    byte_buffer scratch = {0};
    int status = sqlite3_step(statement);
    sheet out;

    if (status != SQLITE_ROW && status != SQLITE_DONE)
        return status;
    if (status == SQLITE_DONE && printing_for_people())
        note_print("the query gave no rows");
    name_columns(statement, &names);

    sheet_column *columns = memory_alloc(names.count + 1, sizeof *columns);

    for (size_t i = 0; i < names.count; i++)
        columns[i].title = columns[i].figure = names.items[i];
    sheet_begin(&out, "rows", NULL, columns);
    for (size_t rows = 1; status == SQLITE_ROW && !ferror(stdout);
         status = sqlite3_step(statement), rows++) {
        for (size_t i = 0; i < names.count; i++)
            put_value(&out, names.items[i], statement, (int)i, &scratch);
        sheet_end_row(&out);
        if (rows % ROWS_IN_A_PART == 0)
            table_print(&out.table);
    }
    sheet_end(&out);
    free(columns);
    strings_free(&names);
    buffer_free(&scratch);
    /* Rows are left only if standard output has failed, which is reported at the program's end. */
    return status == SQLITE_ROW ? SQLITE_DONE : status;
}
