/* Lays a table out: measures the columns, decides which fit, and pads the cells. */
#include "output/text/table.h"

#include "output/text/short_name.h"
#include "output/text/units.h"
#include "output/text/width.h"
#include "support/memory.h"
#include "support/terminal.h"
#include "support/utf8.h"

#include <math.h>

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

static size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static table_cell *add_cell(text_table *table, text_style style, const char *text)
{
    table_cell *cell = ARRAY_PUSH(&table->cells);

    *cell = (table_cell){.text = utf8_printable(text), .style = style};
    return cell;
}

void table_add_name(text_table *table, text_style style, const char *before, const char *name,
                    const char *after)
{
    table_cell *cell = add_cell(table, style, name);

    cell->before = before ? utf8_printable(before) : NULL;
    cell->after = after ? utf8_printable(after) : NULL;
}

void table_add(text_table *table, text_style style, const char *text)
{
    add_cell(table, style, text);
}

/* A second space before "s" keeps the numbers in line with those before "ms". */
static void add_time(text_table *table, text_style style, const char *sign, double seconds)
{
    byte_buffer text = {0};

    buffer_printf(&text, "%s%s", isnan(seconds) ? "" : sign, format_seconds(seconds).text);
    if (text_ends_with(buffer_text(&text), " s")) {
        buffer_truncate(&text, text.size - 1);
        buffer_append_text(&text, " s");
    }
    table_add(table, style, buffer_text(&text));
    buffer_free(&text);
}

void table_add_seconds(text_table *table, text_style style, double seconds)
{
    add_time(table, style, "", seconds);
}

void table_add_bound(text_table *table, double seconds, bool is_lower_bound)
{
    add_time(table, STYLE_PLAIN, is_lower_bound ? "≥" : "", seconds);
}

void table_add_change(text_table *table, text_style style, double seconds)
{
    add_time(table, style, seconds > 0 ? "+" : "", seconds);
}

void table_add_margin(text_table *table, double seconds)
{
    add_time(table, STYLE_DIM, "±", seconds > 0 ? seconds : NAN);
}

void table_add_count(text_table *table, int64_t count, bool is_known)
{
    table_add(table, STYLE_PLAIN, is_known ? format_count(count).text : "");
}

void table_add_signed_share(text_table *table, const char *sign, double share)
{
    /* A bound is written as it rounds, and not as "<0.1%". */
    char *text = *sign && !isnan(share) ? text_format("%s%.1f%%", sign, share * 100)
                                        : text_copy(format_share(share).text);

    table_add(table, STYLE_PLAIN, text);
    table_add(table, style_for_share(share), format_bar(share).text);
    free(text);
}

void table_add_share(text_table *table, double share)
{
    table_add_signed_share(table, "", share);
}

void table_skip(text_table *table, size_t count)
{
    while (count--)
        table_add(table, STYLE_PLAIN, "");
}

static size_t trim_width(const table_cell *cell)
{
    return (cell->before ? width_of(cell->before) : 0) + (cell->after ? width_of(cell->after) : 0);
}

/* The room that a column needs if no cell's text, with its remark, takes more than `most`. */
static size_t column_width(const text_table *table, size_t column, size_t most)
{
    size_t width = 0;

    for (size_t i = column; i < table->cells.count; i += table->column_count) {
        const table_cell *cell = &table->cells.items[i];
        size_t remark = cell->after ? width_of(cell->after) : 0;
        size_t room = larger(most - smaller(remark, most), NAME_LEAST);

        width = larger(width, trim_width(cell) + smaller(width_of(cell->text), room));
    }
    return width ? larger(width, width_of(table->columns[column].title)) : 0;
}

static size_t total_width(const table_layout *layout)
{
    size_t total = 0;

    for (size_t i = 0; i < layout->table->column_count; i++)
        total += layout->widths[i] ? layout->widths[i] + (total ? GAP : 0) : 0;
    return total;
}

static void fit_columns(table_layout *layout)
{
    const text_table *table = layout->table;
    size_t count = table->column_count, name = count;

    for (size_t i = 0; i < count; i++) {
        size_t most = SIZE_MAX;

        if (table->columns[i].kind == COLUMN_NAME) {
            name = i;
            most = layout->limit ? NAME_WANTED : NAME_PADDED;
        }
        layout->widths[i] = column_width(table, i, most);
    }
    if (!layout->limit)
        return;
    for (int order = 1; order <= (int)count && total_width(layout) > layout->limit; order++) {
        for (size_t i = 0; i < count; i++)
            layout->widths[i] *= table->columns[i].drop_order != order;
    }
    if (name < count && layout->widths[name]) {
        size_t others = total_width(layout) - layout->widths[name];
        size_t room = larger(layout->limit - smaller(others, layout->limit), NAME_LEAST);

        layout->widths[name] = smaller(column_width(table, name, SIZE_MAX), room);
    }
}

/* The room for a name's text. `width` is its column's, or 0 before that is known. */
static size_t name_room(const text_table *table, const table_cell *cell, size_t width)
{
    if (width)
        return larger(width - smaller(trim_width(cell), width), NAME_LEAST);
    return table->has_short_names ? SHORT_NAME_COLUMNS : NAME_PIPED;
}

static char *shortened(const char *name, size_t room)
{
    byte_buffer text = {0};

    short_name_append(&text, name, room);
    return buffer_take(&text);
}

/* Rows of a tree have unequal room, so names are compared as the narrowest would show them. */
static char **find_differences(const table_layout *layout, size_t column, size_t rows)
{
    const text_table *table = layout->table;
    const char **names = memory_alloc(rows, sizeof *names);
    string_list forms = {0};
    size_t width = layout->limit ? layout->widths[column] : 0, least = NAME_PIPED;

    for (size_t row = 0; row < rows; row++) {
        const table_cell *cell = &table->cells.items[row * table->column_count + column];

        names[row] = cell->text;
        least = smaller(least, smaller(name_room(table, cell, width), name_room(table, cell, 0)));
    }
    for (size_t row = 0; row < rows; row++)
        strings_add_owned(&forms, shortened(names[row], larger(least, NAME_WANTED / 2)));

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

    char *name = shortened(cell->text, room - width_of(buffer_text(&tag)));
    free(cell->text);
    cell->text = text_format("%s%s", name, buffer_text(&tag));
    free(name);
    buffer_free(&tag);
}

static void shorten_names(text_table *table, const table_layout *layout, size_t column)
{
    size_t rows = table->cells.count / table->column_count;
    char **differences = find_differences(layout, column, rows);

    for (size_t row = 0; row < rows; row++) {
        table_cell *cell = &table->cells.items[row * table->column_count + column];
        size_t room = name_room(table, cell, layout->limit ? layout->widths[column] : 0);

        shorten_cell(cell, table->has_short_names ? smaller(room, SHORT_NAME_COLUMNS) : room,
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

    for (size_t i = 0; i < layout->table->column_count; i++) {
        column_kind kind = layout->table->columns[i].kind;
        size_t width = layout->widths[i];

        if (!width)
            continue;

        size_t padding = width - smaller(trim_width(&cells[i]) + width_of(cells[i].text), width);
        owed += kind == COLUMN_NUMBER ? padding : 0;
        append_piece(&line, &owed, STYLE_DIM, cells[i].before);
        append_piece(&line, &owed, cells[i].style, cells[i].text);
        append_piece(&line, &owed, STYLE_DIM, cells[i].after);
        owed += GAP + (kind == COLUMN_NUMBER ? 0 : padding);
    }
    puts(buffer_text(&line));
    buffer_free(&line);
}

static void free_cells(text_table *table)
{
    for (size_t i = 0; i < table->cells.count; i++) {
        free(table->cells.items[i].text);
        free(table->cells.items[i].before);
        free(table->cells.items[i].after);
    }
    ARRAY_FREE(&table->cells);
}

void table_print(text_table *table)
{
    size_t count = table->column_count;
    table_layout layout = {table, memory_alloc(count, sizeof(size_t)), terminal_width(stdout)};
    text_table titles = {0};

    fit_columns(&layout);
    for (size_t i = 0; i < count; i++) {
        if (table->columns[i].kind != COLUMN_NAME || !table->cells.count)
            continue;
        shorten_names(table, &layout, i);
        layout.widths[i] = smaller(layout.widths[i], column_width(table, i, SIZE_MAX));
    }
    for (size_t i = 0; i < count; i++)
        table_add(&titles, STYLE_BOLD, table->columns[i].title);
    if (table->cells.count) {
        putchar('\n');
        print_row(&layout, titles.cells.items);
    }
    for (size_t i = 0; i + count <= table->cells.count; i += count)
        print_row(&layout, &table->cells.items[i]);
    free_cells(&titles);
    free_cells(table);
    free(layout.widths);
}

void table_footnote(text_table *table, const char *format, ...)
{
    byte_buffer text = {0};
    va_list arguments;

    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    if (!table->has_footnote)
        putchar('\n');
    table->has_footnote = true;
    style_printf(STYLE_DIM, "%s", buffer_text(&text));
    putchar('\n');
    buffer_free(&text);
}
