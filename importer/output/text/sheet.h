/* Rows of figures on standard output, in the format of `printing`: one description serves all four.
 *
 * A view puts each row's figures by name, in any order. Programs get those that `fields` lists, and
 * people those that `columns` lists. A figure that was not put, or is NaN or NULL, was not
 * measured.
 *
 *     const sheet_column columns[] = {
 *         {"waited", "seconds", 0}, {"count", "waits", 1 | DIM}, {"procedure", "name", 0}, {0}};
 *     sheet out;
 *
 *     sheet_begin(&out, "waits", "name,waits,seconds", columns);
 *     for (...) {
 *         sheet_name(&out, "name", NULL, name, NULL);
 *         sheet_count(&out, "waits", count);
 *         sheet_seconds(&out, "seconds", seconds)->sign = is_cut ? "≥" : NULL;
 *         sheet_end_row(&out);
 *     }
 *     sheet_end(&out); */
#ifndef TEXT_SHEET_H
#define TEXT_SHEET_H

#include "output/text/json.h"
#include "output/text/table.h"

/* No count on a command line is this large. */
#define OPTION_UNSET UINT64_MAX

enum { TABLE_ROWS = 20 };

/* People get a screenful unless they ask for more, and programs get everything. */
static inline uint64_t limit_or_default(uint64_t limit, uint64_t in_table)
{
    return limit != OPTION_UNSET ? limit : printing_for_people() ? in_table : 0;
}

static inline size_t rows_shown(uint64_t limit, size_t count)
{
    return limit && limit < count ? limit : count;
}

enum {
    DROP_ORDER = 0xff, /* where room is short 1 goes first, then 2; 0 stays */
    DIM = 0x100,
    IF_ANY = 0x200, /* 0 is left blank */
};

/* A list of them ends with {0}, and names no figure twice. The figure "bar" draws the share in the
 * column before it. */
typedef struct {
    const char *title, *figure;
    int traits;
} sheet_column;

typedef struct {
    figure_unit unit;
    double number;
    char *text; /* with a number, its exact digits */
    char *before, *after;
    /* A view may set these, which only people see. */
    const char *sign; /* before a number, such as "≥" */
    text_style style;
    bool is_blank;
} sheet_cell;

typedef struct {
    const sheet_column *columns; /* NULL for programs */
    string_list figures;
    sheet_cell *cells, unused; /* the current row, and where an unlisted figure goes */
    size_t next;               /* the place at which the search for a figure starts */
    bool is_extra;
    text_table table;
} sheet;

/* The object that JSON output consists of, for the members that come before the rows. In other
 * formats they are dropped. */
json_writer *sheet_json(void);

/* `key` names the array in JSON, and `fields` has commas between its names. Without `fields`
 * programs get the columns' figures, and without `key` everybody gets the table. */
void sheet_begin(sheet *out, const char *key, const char *fields, const sheet_column *columns);
/* The same for further rows, which CSV leaves out. In JSON they must come before the main ones. */
void sheet_begin_extra(sheet *out, const char *key, const char *fields,
                       const sheet_column *columns);

/* Each copies its text, and returns a cell that lasts until the next call. */
sheet_cell *sheet_number(sheet *out, const char *figure, figure_unit unit, double number);
sheet_cell *sheet_text(sheet *out, const char *figure, const char *text);
sheet_cell *sheet_printf(sheet *out, const char *figure, figure_unit unit, const char *format, ...)
    PRINTF_LIKE(4, 5);
/* People also see a lead-in, such as a tree's lines, and a remark. Either may be NULL. */
sheet_cell *sheet_name(sheet *out, const char *figure, const char *before, const char *name,
                       const char *after);
/* Exact, and without separators: an id, a line or a flag. */
sheet_cell *sheet_integer(sheet *out, const char *figure, int64_t integer);
sheet_cell *sheet_count(sheet *out, const char *figure, int64_t count);

static inline sheet_cell *sheet_seconds(sheet *out, const char *figure, double seconds)
{
    return sheet_number(out, figure, UNIT_SECONDS, seconds);
}

void sheet_end_row(sheet *out);
/* Prints the table, if it has rows, or ends the JSON. Frees the sheet. */
void sheet_end(sheet *out);
/* Prints a line of explanation below a table. Programs get nothing. */
void sheet_footnote(const char *format, ...) PRINTF_LIKE(1, 2);

#endif
