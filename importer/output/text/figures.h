/* The one table of a procedure's figures. The terminal, CSV, JSON, Markdown, the page and Parquet
 * each pick from it by name, and `report` sorts by it. */
#ifndef TEXT_FIGURES_H
#define TEXT_FIGURES_H

#include "analysis/run.h"
#include "output/text/sheet.h"

/* What a run must have recorded of a procedure for the figure to be measured. */
typedef enum {
    FROM_CODE,
    FROM_SYMBOLS, /* a text that is empty where it is not known */
    FROM_CALLS,
    FROM_TIMED_CALLS,
    FROM_SAMPLES,
} figure_source;

typedef struct {
    const char *name;
    figure_unit unit;
    figure_source source;
    /* Without `compute`, the member at this offset: a string for text, an int64_t for a count or an
     * integer, and otherwise a double. */
    size_t offset;
    double (*compute)(const run_profile *profile, const profile_procedure *p);
} procedure_figure;

/* The figure must exist. */
const procedure_figure *figure_named(const char *name);
bool figure_is_measured(const procedure_figure *figure, const loaded_run *run,
                        const profile_procedure *p);
double figure_number(const procedure_figure *figure, const run_profile *profile,
                     const profile_procedure *p);
const char *figure_text(const procedure_figure *figure, const profile_procedure *p);
int64_t figure_integer(const procedure_figure *figure, const profile_procedure *p);

static inline bool figure_is_integer(const procedure_figure *figure)
{
    return figure->unit == UNIT_COUNT || figure->unit == UNIT_INTEGER;
}

/* Puts all the measured figures of the table. */
void figures_put(sheet *out, const loaded_run *run, const profile_procedure *p);
/* Puts "name", "stable_id_hex", "module_name" and "source". `before` and `mark` may be NULL. */
void figures_put_name(sheet *out, const char *before, const profile_procedure *p, const char *mark);
/* Puts an amount of any kind as "amount", with its "share" of the run and its "margin". `sign` may
 * be NULL. */
void figures_put_amount(sheet *out, const run_profile *profile, time_kind kind, double amount,
                        const char *sign);

/* "lexer.c:120", for the caller to free. */
char *procedure_source(const profile_procedure *procedure);

/* Puts the figures of the heap that are not NaN, each with `prefix` before its name. */
void figures_put_heap(sheet *out, const char *prefix, heap_amounts amounts);
/* The same as a phrase. */
const char *heap_describe(heap_amounts amounts);

/* What stacks are weighed by, indexed by time_kind. */
typedef struct {
    const char *title; /* of a column of amounts that include callees */
    figure_unit unit;
    const char *field; /* of a figure of the heap */
} stack_figure;

extern const stack_figure stack_figures[];

#endif
