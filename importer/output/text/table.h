/* A table for people, fitted to the terminal. Cells are added row by row and may hold any text.
 *
 * A column with only empty cells is left out. Where room is short, names are shortened and then
 * columns are dropped. Without a terminal or COLUMNS, only very long names are shortened. Names
 * that would then look alike get the part that differs, in brackets. */
#ifndef TEXT_TABLE_H
#define TEXT_TABLE_H

#include "output/text/style.h"
#include "support/list.h"

#include <stdint.h>

typedef enum {
    COLUMN_NUMBER, /* right-aligned */
    COLUMN_TEXT,   /* left-aligned */
    COLUMN_NAME,   /* left-aligned, and shortened to the room that is left; one at most */
} column_kind;

typedef struct {
    const char *title;
    column_kind kind;
    int drop_order; /* 1 goes first, then 2; 0 stays */
} table_column;

typedef struct {
    char *text;
    char *before, *after; /* dim, and never shortened; may be NULL */
    text_style style;
} table_cell;

/* Starts as {.columns = ..., .column_count = ...}. */
typedef struct {
    const table_column *columns;
    size_t column_count;
    ARRAY_OF(table_cell) cells;
    bool has_short_names; /* shorten names even where there is room for them */
    bool has_footnote;
} text_table;

void table_add(text_table *table, text_style style, const char *text);
/* Adds a name between a lead-in, such as a tree's lines, and a remark. */
void table_add_name(text_table *table, text_style style, const char *before, const char *name,
                    const char *after);
/* Adds a time, with its number and its unit each aligned down the column. */
void table_add_seconds(text_table *table, text_style style, double seconds);
/* Adds a time that may be only a lower bound. */
void table_add_bound(text_table *table, double seconds, bool is_lower_bound);
/* Adds the margin of a time, as "±12.0 ms". 0 and NaN give an empty cell. */
void table_add_margin(text_table *table, double seconds);
/* Adds a number with separators, or an empty cell unless it `is_known`. */
void table_add_count(text_table *table, int64_t count, bool is_known);
/* Adds a difference of times, with its sign. */
void table_add_change(text_table *table, text_style style, double seconds);
/* Adds two cells: a percentage and its bar. */
void table_add_share(text_table *table, double share);
/* The same with a sign before it, such as "≥". */
void table_add_signed_share(text_table *table, const char *sign, double share);
/* Adds empty cells. */
void table_skip(text_table *table, size_t count);

/* Prints a blank line and the table on standard output, if it has rows, and frees the cells. */
void table_print(text_table *table);
/* Prints a line of explanation below it. */
void table_footnote(text_table *table, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
