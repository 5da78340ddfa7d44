/* Lays a table out: measures the columns, decides which fit, and pads the cells. */
#include "output/text/table.h"

#include "output/text/width.h"
#include "support/memory.h"
#include "support/utf8.h"

#include <stdio.h>
#include <string.h>

enum {
    GAP = 2,
    NAME_WANTED = 28, /* columns are dropped to give a name this much, after its lead-in */
    NAME_LEAST = 8,
    NAME_PADDED = 60, /* with no width to fit, longer names push their row out of line */
    NAME_PIPED = 200, /* and still longer ones are shortened */
};

typedef struct {
    const text_table *table;
    size_t *widths; /* 0 for a column that is left out */
    size_t limit;   /* 0 for none */
} table_layout;

void table_add_column(text_table *table, const char *title, int drop_order)
{
    *ARRAY_PUSH(&table->columns) = (table_column){UNIT_WORD, drop_order};
    *ARRAY_PUSH(&table->titles) = (table_cell){utf8_printable(title), .style = STYLE_BOLD};
}

void table_add(text_table *table, figure_unit unit, text_style style, const char *before,
               const char *text, const char *after)
{
    if (unit == UNIT_TEXT || unit == UNIT_NAME || unit == UNIT_BAR)
        table->columns.items[table->cells.count % table->columns.count].unit =
            unit == UNIT_NAME ? UNIT_NAME : UNIT_TEXT;
    *ARRAY_PUSH(&table->cells) =
        (table_cell){utf8_printable(text), before ? utf8_printable(before) : NULL,
                     after ? utf8_printable(after) : NULL, style};
}

static size_t trim_width(const table_cell *cell)
{
    return (cell->before ? width_of(cell->before) : 0) + (cell->after ? width_of(cell->after) : 0);
}

/* The room that a column needs if no cell's text, with its remark, takes more than `most`. */
static size_t column_width(const text_table *table, size_t column, size_t most)
{
    size_t width = 0;

    for (size_t i = column; i < table->cells.count; i += table->columns.count) {
        const table_cell *cell = &table->cells.items[i];
        size_t remark = cell->after ? width_of(cell->after) : 0;
        size_t room = size_max(most - size_min(remark, most), NAME_LEAST);

        width = size_max(width, trim_width(cell) + size_min(width_of(cell->text), room));
    }
    return width ? size_max(width, width_of(table->titles.items[column].text)) : 0;
}

static size_t total_width(const table_layout *layout)
{
    size_t total = 0;

    for (size_t i = 0; i < layout->table->columns.count; i++)
        total += layout->widths[i] ? layout->widths[i] + (total ? GAP : 0) : 0;
    return total;
}

static void fit_columns(table_layout *layout)
{
    const text_table *table = layout->table;
    size_t count = table->columns.count, name = count;

    for (size_t i = 0; i < count; i++) {
        size_t most = SIZE_MAX;

        if (table->columns.items[i].unit == UNIT_NAME) {
            name = i;
            most = layout->limit ? NAME_WANTED : NAME_PADDED;
        }
        layout->widths[i] = column_width(table, i, most);
    }
    if (!layout->limit)
        return;
    for (int order = 1; order <= (int)count && total_width(layout) > layout->limit; order++) {
        for (size_t i = 0; i < count; i++)
            layout->widths[i] *= table->columns.items[i].drop_order != order;
    }
    if (name < count && layout->widths[name]) {
        size_t others = total_width(layout) - layout->widths[name];
        size_t room = size_max(layout->limit - size_min(others, layout->limit), NAME_LEAST);

        layout->widths[name] = size_min(column_width(table, name, SIZE_MAX), room);
    }
}

/* The room for a name's text. `width` is its column's, or 0 before that is known. */
static size_t name_room(const table_cell *cell, size_t width)
{
    if (width)
        return size_max(width - size_min(trim_width(cell), width), NAME_LEAST);
    return printing.short_names ? SHORT_NAME_COLUMNS : NAME_PIPED;
}

/* Rows of a tree have unequal room, so names are compared as the narrowest would show them. */
static char **find_differences(const table_layout *layout, size_t column, size_t rows)
{
    const text_table *table = layout->table;
    const char **names = memory_alloc(rows, sizeof *names);
    string_list forms = {0};
    size_t width = layout->limit ? layout->widths[column] : 0, least = NAME_PIPED;

    for (size_t row = 0; row < rows; row++) {
        const table_cell *cell = &table->cells.items[row * table->columns.count + column];

        names[row] = cell->text;
        least = size_min(least, size_min(name_room(cell, width), name_room(cell, 0)));
    }
    for (size_t row = 0; row < rows; row++)
        strings_add_owned(&forms, short_name(names[row], size_max(least, NAME_WANTED / 2)));

    char **differences = names_differences(names, (const char *const *)forms.items, rows);
    strings_free(&forms);
    free((void *)names);
    return differences;
}

static void shorten_cell(table_cell *cell, size_t room, const char *difference)
{
    byte_buffer tag = {0};

    if (width_of(cell->text) <= room)
        return;
    if (difference && room >= NAME_WANTED / 2) {
        buffer_append_text(&tag, " [");
        width_append_cut(&tag, difference, room / 2 - 3);
        buffer_append_char(&tag, ']');
    }

    char *name = short_name(cell->text, room - width_of(buffer_text(&tag)));
    free(cell->text);
    cell->text = text_format("%s%s", name, buffer_text(&tag));
    free(name);
    buffer_free(&tag);
}

static void shorten_names(text_table *table, const table_layout *layout, size_t column)
{
    size_t rows = table->cells.count / table->columns.count;
    char **differences = find_differences(layout, column, rows);

    for (size_t row = 0; row < rows; row++) {
        table_cell *cell = &table->cells.items[row * table->columns.count + column];
        size_t room = name_room(cell, layout->limit ? layout->widths[column] : 0);

        shorten_cell(cell, printing.short_names ? size_min(room, SHORT_NAME_COLUMNS) : room,
                     differences[row]);
        free(differences[row]);
    }
    free((void *)differences);
}

/* Spaces are owed, not written, until something follows them. */
static void append_piece(byte_buffer *line, size_t *owed, text_style style, const char *text)
{
    if (!text || !*text)
        return;
    buffer_printf(line, "%*s", (int)*owed, "");
    style_append(line, style, text);
    *owed = 0;
}

static void print_row(const table_layout *layout, const table_cell *cells)
{
    byte_buffer line = {0};
    size_t owed = 0;

    for (size_t i = 0; i < layout->table->columns.count; i++) {
        bool is_right = layout->table->columns.items[i].unit == UNIT_WORD;
        size_t width = layout->widths[i];

        if (!width)
            continue;

        size_t padding = width - size_min(trim_width(&cells[i]) + width_of(cells[i].text), width);
        owed += is_right ? padding : 0;
        append_piece(&line, &owed, STYLE_DIM, cells[i].before);
        append_piece(&line, &owed, cells[i].style, cells[i].text);
        append_piece(&line, &owed, STYLE_DIM, cells[i].after);
        owed += GAP + (is_right ? 0 : padding);
    }
    puts(buffer_text(&line));
    buffer_free(&line);
}

/* A name is code, in which a review's site sees no mentions and no emoji. A name that code cannot
 * hold in a table is escaped like any other text. */
static void print_markdown_row(const table_layout *layout, const table_cell *cells)
{
    byte_buffer line = {0};

    for (size_t i = 0; i < layout->table->columns.count; i++) {
        const table_cell *cell = &cells[i];

        if (!layout->widths[i])
            continue;
        buffer_append_text(&line, "| ");
        for (const char *at = cell->before; at && *at; at++)
            buffer_append(&line, *at == ' ' ? "&ensp;" : at, *at == ' ' ? strlen("&ensp;") : 1);
        if (layout->table->columns.items[i].unit == UNIT_NAME && cell->style != STYLE_BOLD &&
            *cell->text && !strpbrk(cell->text, "`|"))
            buffer_printf(&line, "`%s`", cell->text);
        else
            style_append(&line, cell->style, cell->text);
        style_append(&line, STYLE_DIM, cell->after ? cell->after : "");
        buffer_append_char(&line, ' ');
    }
    printf("%s|\n", buffer_text(&line));
    buffer_free(&line);
}

static void print_markdown_rule(const table_layout *layout)
{
    for (size_t i = 0; i < layout->table->columns.count; i++) {
        if (layout->widths[i])
            fputs(layout->table->columns.items[i].unit == UNIT_WORD ? "| --: " : "| :-- ", stdout);
    }
    puts("|");
}

static void free_cells(table_cell *cells, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        free(cells[i].text);
        free(cells[i].before);
        free(cells[i].after);
    }
}

void table_print(text_table *table)
{
    if (!table->cells.count)
        return;

    size_t count = table->columns.count;
    table_layout layout = {table, memory_alloc(count, sizeof(size_t)), printing_width()};
    bool is_markdown = printing.format == FORMAT_MARKDOWN;
    void (*print)(const table_layout *, const table_cell *) =
        is_markdown ? print_markdown_row : print_row;

    fit_columns(&layout);
    for (size_t i = 0; i < count; i++) {
        if (table->columns.items[i].unit != UNIT_NAME)
            continue;
        shorten_names(table, &layout, i);
        layout.widths[i] = size_min(layout.widths[i], column_width(table, i, SIZE_MAX));
    }
    putchar('\n');
    print(&layout, table->titles.items);
    if (is_markdown)
        print_markdown_rule(&layout);
    for (size_t i = 0; i < table->cells.count; i += count)
        print(&layout, &table->cells.items[i]);
    free_cells(table->cells.items, table->cells.count);
    ARRAY_FREE(&table->cells);
    free(layout.widths);
}

void table_free(text_table *table)
{
    free_cells(table->titles.items, table->titles.count);
    ARRAY_FREE(&table->titles);
    ARRAY_FREE(&table->columns);
}
