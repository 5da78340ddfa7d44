/* Programs get each row at once, and people when the table is whole. CSV is RFC 4180's with LF line
 * ends, and safe to open in a spreadsheet or print. */
#include "output/text/sheet.h"

#include "support/memory.h"
#include "support/utf8.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static json_writer document;
static bool has_document, has_footnote;

json_writer *sheet_json(void)
{
    if (!has_document) {
        document = (json_writer){.stream = printing.format == FORMAT_JSON ? stdout : NULL};
        json_begin_object(&document, NULL);
    }
    has_document = true;
    return &document;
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

static sheet_cell *clear(sheet_cell *cell)
{
    free(cell->text);
    free(cell->before);
    free(cell->after);
    *cell = (sheet_cell){.number = NAN};
    return cell;
}

static void begin(sheet *out, const char *key, const char *fields, const sheet_column *columns)
{
    if (printing_for_people() || !key)
        out->columns = columns;
    if (fields && !out->columns)
        strings_split(&out->figures, fields, ',');
    for (; columns && (out->columns || !fields) && columns->figure; columns++) {
        strings_add(&out->figures, columns->figure);
        table_add_column(&out->table, columns->title, columns->traits & DROP_ORDER);
    }
    out->cells = memory_alloc(out->figures.count, sizeof *out->cells);
    for (size_t i = 0; i < out->figures.count; i++)
        clear(&out->cells[i]);
    if (out->columns)
        return;
    json_new_line(sheet_json());
    json_begin_array(&document, key);
    for (size_t i = 0; printing.format == FORMAT_CSV && !out->is_extra && i < out->figures.count;) {
        print_csv_text(out->figures.items[i]);
        putchar(++i < out->figures.count ? ',' : '\n');
    }
}

void sheet_begin(sheet *out, const char *key, const char *fields, const sheet_column *columns)
{
    *out = (sheet){0};
    begin(out, key, fields, columns);
}

void sheet_begin_extra(sheet *out, const char *key, const char *fields, const sheet_column *columns)
{
    *out = (sheet){.is_extra = true};
    begin(out, key, fields, columns);
}

/* Figures mostly come in the order in which they are listed, so the first try finds them. */
static sheet_cell *put(sheet *out, const char *figure, figure_unit unit)
{
    sheet_cell *cell = &out->unused;

    for (size_t tries = out->figures.count; tries-- && cell == &out->unused;) {
        if (strcmp(out->figures.items[out->next], figure) == 0)
            cell = &out->cells[out->next];
        out->next = out->next + 1 < out->figures.count ? out->next + 1 : 0;
    }
    clear(cell)->unit = unit;
    return cell;
}

sheet_cell *sheet_number(sheet *out, const char *figure, figure_unit unit, double number)
{
    sheet_cell *cell = put(out, figure, unit);

    cell->number = number;
    return cell;
}

sheet_cell *sheet_text(sheet *out, const char *figure, const char *text)
{
    sheet_cell *cell = put(out, figure, UNIT_TEXT);

    cell->text = text ? text_copy(text) : NULL;
    return cell;
}

sheet_cell *sheet_printf(sheet *out, const char *figure, figure_unit unit, const char *format, ...)
{
    sheet_cell *cell = put(out, figure, unit);
    byte_buffer text = {0};

    if (cell != &out->unused)
        BUFFER_FORMAT(&text, format);
    cell->text = buffer_take(&text);
    return cell;
}

sheet_cell *sheet_name(sheet *out, const char *figure, const char *before, const char *name,
                       const char *after)
{
    sheet_cell *cell = sheet_text(out, figure, name);

    cell->unit = UNIT_NAME;
    cell->before = before ? text_copy(before) : NULL;
    cell->after = after ? text_copy(after) : NULL;
    return cell;
}

sheet_cell *sheet_integer(sheet *out, const char *figure, int64_t integer)
{
    sheet_cell *cell = sheet_printf(out, figure, UNIT_INTEGER, "%" PRId64, integer);

    cell->number = (double)integer;
    return cell;
}

sheet_cell *sheet_count(sheet *out, const char *figure, int64_t count)
{
    sheet_cell *cell = sheet_integer(out, figure, count);

    cell->unit = UNIT_COUNT;
    return cell;
}

static void add_to_table(sheet *out, size_t column)
{
    const sheet_cell *cell = &out->cells[column];
    int traits = out->columns[column].traits;
    figure_unit unit = cell->unit;
    text_style style = traits & DIM ? STYLE_DIM : cell->style;

    if (column && !*out->columns[column].title && strcmp(out->figures.items[column], "bar") == 0) {
        cell--;
        unit = UNIT_BAR;
        style = style_for_share(cell->number);
    }

    double number = cell->is_blank || (traits & IF_ANY && cell->number == 0) ? NAN : cell->number;
    short_text written = format_figure(unit, cell->sign, number);

    table_add(&out->table, unit, style, cell->before,
              cell->text && isnan(cell->number) && unit != UNIT_BAR ? cell->text : written.text,
              cell->after);
}

static void write_field(const char *name, const sheet_cell *cell)
{
    bool is_exact = cell->text && !isnan(cell->number);

    if (printing.format == FORMAT_JSON) {
        if (is_exact)
            json_raw(&document, name, cell->text);
        else if (cell->text)
            json_text(&document, name, cell->text);
        else
            json_number(&document, name, cell->number);
    } else if (is_exact) {
        fputs(cell->text, stdout);
    } else if (cell->text) {
        print_csv_text(cell->text);
    } else if (isfinite(cell->number)) {
        printf("%.15g", cell->number);
    }
}

void sheet_end_row(sheet *out)
{
    size_t count = out->figures.count;

    if (out->columns) {
        for (size_t i = 0; i < count; i++)
            add_to_table(out, i);
    } else if (printing.format == FORMAT_JSON) {
        json_new_line(&document);
        json_begin_object(&document, NULL);
        for (size_t i = 0; i < count; i++)
            write_field(out->figures.items[i], &out->cells[i]);
        json_end_object(&document);
    } else if (!out->is_extra) {
        for (size_t i = 0; i < count; i++) {
            write_field(out->figures.items[i], &out->cells[i]);
            putchar(i + 1 < count ? ',' : '\n');
        }
    }
    for (size_t i = 0; i < count; i++)
        clear(&out->cells[i]);
}

void sheet_end(sheet *out)
{
    if (out->columns)
        table_print(&out->table);
    else
        json_end_array(&document);
    if (has_document && !out->is_extra) {
        json_end_object(&document);
        if (document.stream)
            json_finish(&document);
        buffer_free(&document.out);
        has_document = false;
    }
    has_footnote = false;
    clear(&out->unused);
    free(out->cells);
    strings_free(&out->figures);
    table_free(&out->table);
}

void sheet_footnote(const char *format, ...)
{
    byte_buffer text = {0};

    if (!printing_for_people())
        return;
    BUFFER_FORMAT(&text, format);
    if (!has_footnote)
        putchar('\n');
    has_footnote = true;
    style_printf(STYLE_DIM, "%s\n", buffer_text(&text));
    buffer_free(&text);
}
