/* A sheet's table for people: fitted to the terminal, or as Markdown. Cells may hold any text.
 *
 * A column with only empty cells is left out. Where room is short, names are shortened and then
 * columns are dropped. Without a terminal or COLUMNS, only very long names are shortened. Names
 * that would then look alike get the part that differs, in brackets. */
#ifndef TEXT_TABLE_H
#define TEXT_TABLE_H

#include "output/text/style.h"
#include "output/text/units.h"
#include "support/list.h"

typedef struct {
    char *text;
    char *before, *after; /* dim, and never shortened; may be NULL */
    text_style style;
} table_cell;

typedef struct {
    figure_unit unit; /* UNIT_NAME, UNIT_TEXT, or UNIT_WORD for any that is right-aligned */
    int drop_order;
} table_column;

/* Starts as {0}. */
typedef struct {
    ARRAY_OF(table_column) columns;
    ARRAY_OF(table_cell) titles, cells;
} text_table;

void table_add_column(text_table *table, const char *title, int drop_order);
/* Cells are added row by row. */
void table_add(text_table *table, figure_unit unit, text_style style, const char *before,
               const char *text, const char *after);
/* Prints a blank line and the table on standard output, if it has rows, and removes the rows. */
void table_print(text_table *table);
void table_free(text_table *table);

#endif
