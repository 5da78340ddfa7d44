/* A new figure of a procedure is a member of profile_procedure and a line here. */
#include "output/text/figures.h"

#include "support/memory.h"
#include "support/path.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

const stack_figure stack_figures[] = {
    [TIME_TRACED] = {"inclusive", UNIT_SECONDS, NULL},
    [TIME_RUNNING] = {"running", UNIT_SECONDS, NULL},
    [TIME_WAITING] = {"waiting", UNIT_SECONDS, NULL},
    [TIME_OF_HEAP(HEAP_ALLOCATIONS)] = {"allocations", UNIT_COUNT, "allocations"},
    [TIME_OF_HEAP(HEAP_BYTES)] = {"bytes", UNIT_BYTES, "bytes"},
    [TIME_OF_HEAP(HEAP_TEMPORARY)] = {"temporary", UNIT_COUNT, "temporary"},
    [TIME_OF_HEAP(HEAP_PEAK)] = {"peak", UNIT_BYTES, "peak_bytes"},
    [TIME_OF_HEAP(HEAP_LEAKED)] = {"leaked", UNIT_BYTES, "leaked_bytes"},
};

static double traced_share(const run_profile *profile, const profile_procedure *p)
{
    return p->is_counted || p->holds_counted
               ? NAN
               : profile_share(profile, procedure_measured_seconds(p));
}

/* The mean of its calls, unless some were only counted. */
static double average(const run_profile *profile, const profile_procedure *p)
{
    (void)profile;
    return p->is_counted ? NAN : p->average_seconds;
}

static double running_share(const run_profile *profile, const profile_procedure *p)
{
    return profile_share_of(profile, TIME_RUNNING, p->running_seconds);
}

static double running_per_call(const run_profile *profile, const profile_procedure *p)
{
    return profile_per_call(profile, p->running_seconds, p->calls);
}

#define MEMBER(member, unit, source)                                                               \
    {#member, unit, source, offsetof(profile_procedure, member), NULL}

static const procedure_figure figures[] = {
    MEMBER(name, UNIT_TEXT, FROM_CODE),
    {"stable_id_hex", UNIT_TEXT, FROM_SYMBOLS, offsetof(profile_procedure, stable_id), NULL},
    MEMBER(linkage_name, UNIT_TEXT, FROM_SYMBOLS),
    MEMBER(unit_name, UNIT_TEXT, FROM_CODE),
    MEMBER(source_file, UNIT_TEXT, FROM_CODE),
    MEMBER(source_line, UNIT_INTEGER, FROM_CODE),
    MEMBER(module_name, UNIT_TEXT, FROM_CODE),
    MEMBER(calls, UNIT_COUNT, FROM_CALLS),
    MEMBER(unwind_returns, UNIT_COUNT, FROM_CALLS),
    MEMBER(untimed_calls, UNIT_COUNT, FROM_CALLS),
    MEMBER(open_frames, UNIT_COUNT, FROM_CALLS),
    {"share", UNIT_SHARE, FROM_TIMED_CALLS, 0, traced_share},
    MEMBER(self_seconds, UNIT_SECONDS, FROM_TIMED_CALLS),
    MEMBER(inclusive_seconds, UNIT_SECONDS, FROM_TIMED_CALLS),
    MEMBER(open_self_seconds, UNIT_SECONDS, FROM_TIMED_CALLS),
    MEMBER(overhead_seconds, UNIT_SECONDS, FROM_TIMED_CALLS),
    {"average_seconds", UNIT_SECONDS, FROM_TIMED_CALLS, 0, average},
    MEMBER(min_seconds, UNIT_SECONDS, FROM_TIMED_CALLS),
    MEMBER(p50_seconds, UNIT_SECONDS, FROM_TIMED_CALLS),
    MEMBER(p90_seconds, UNIT_SECONDS, FROM_TIMED_CALLS),
    MEMBER(p99_seconds, UNIT_SECONDS, FROM_TIMED_CALLS),
    MEMBER(max_seconds, UNIT_SECONDS, FROM_TIMED_CALLS),
    MEMBER(samples, UNIT_COUNT, FROM_SAMPLES),
    {"running_share", UNIT_SHARE, FROM_SAMPLES, 0, running_share},
    MEMBER(running_seconds, UNIT_SECONDS, FROM_SAMPLES),
    MEMBER(margin_seconds, UNIT_MARGIN, FROM_SAMPLES),
    {"running_seconds_per_call", UNIT_SECONDS, FROM_SAMPLES, 0, running_per_call},
    MEMBER(library_running_seconds, UNIT_SECONDS, FROM_SAMPLES),
    MEMBER(inclusive_running_seconds, UNIT_SECONDS, FROM_SAMPLES),
    MEMBER(waiting_seconds, UNIT_SECONDS, FROM_SAMPLES),
    MEMBER(library_waiting_seconds, UNIT_SECONDS, FROM_SAMPLES),
    MEMBER(inclusive_waiting_seconds, UNIT_SECONDS, FROM_SAMPLES),
    MEMBER(waited_seconds, UNIT_SECONDS, FROM_SAMPLES),
    MEMBER(inclusive_samples, UNIT_COUNT, FROM_SAMPLES),
};

const procedure_figure *figure_named(const char *name)
{
    const procedure_figure *figure = figures;

    for (; strcmp(figure->name, name) != 0; figure++)
        assert(figure + 1 < figures + COUNT_OF(figures));
    return figure;
}

static const void *member_of(const procedure_figure *figure, const profile_procedure *p)
{
    return (const char *)p + figure->offset;
}

const char *figure_text(const procedure_figure *figure, const profile_procedure *p)
{
    return *(char *const *)member_of(figure, p);
}

int64_t figure_integer(const procedure_figure *figure, const profile_procedure *p)
{
    return *(const int64_t *)member_of(figure, p);
}

double figure_number(const procedure_figure *figure, const run_profile *profile,
                     const profile_procedure *p)
{
    if (figure->compute)
        return figure->compute(profile, p);
    return figure_is_integer(figure) ? (double)figure_integer(figure, p)
                                     : *(const double *)member_of(figure, p);
}

bool figure_is_measured(const procedure_figure *figure, const loaded_run *run,
                        const profile_procedure *p)
{
    switch (figure->source) {
    case FROM_CODE:
        return true;
    case FROM_SYMBOLS:
        return *figure_text(figure, p);
    case FROM_CALLS:
        return p->has_calls;
    case FROM_TIMED_CALLS:
        return p->has_calls && health_has_traced_time(&run->health);
    case FROM_SAMPLES:
        return run->profile.has_samples;
    }
    return false;
}

void figures_put(sheet *out, const loaded_run *run, const profile_procedure *p)
{
    for (const procedure_figure *figure = figures; figure < figures + COUNT_OF(figures); figure++) {
        if (!figure_is_measured(figure, run, p))
            continue;
        if (figure->unit == UNIT_TEXT)
            sheet_text(out, figure->name, figure_text(figure, p));
        else if (figure_is_integer(figure))
            sheet_integer(out, figure->name, figure_integer(figure, p))->unit = figure->unit;
        else
            sheet_number(out, figure->name, figure->unit, figure_number(figure, &run->profile, p));
    }
}

void figures_put_heap(sheet *out, const char *prefix, heap_amounts amounts)
{
    for (size_t i = 0; i <= HEAP_LEAKED; i++) {
        const stack_figure *figure = &stack_figures[TIME_HEAP + i];
        short_text name;

        snprintf(name.text, sizeof name.text, "%s%s", prefix, figure->field);
        sheet_number(out, name.text, figure->unit, amounts.of[i]);
    }
}

const char *heap_describe(heap_amounts amounts)
{
    byte_buffer text = {0};

    buffer_printf(&text, "%s in %s, %s temporary", format_size(amounts.of[HEAP_BYTES]).text,
                  format_counted(llround(amounts.of[HEAP_ALLOCATIONS]), "allocation").text,
                  format_count(llround(amounts.of[HEAP_TEMPORARY])).text);
    if (!isnan(amounts.of[HEAP_PEAK]))
        buffer_printf(&text, ", %s at the peak", format_size(amounts.of[HEAP_PEAK]).text);
    if (!isnan(amounts.of[HEAP_LEAKED]))
        buffer_printf(&text, ", %s leaked", format_size(amounts.of[HEAP_LEAKED]).text);
    return kept_take(buffer_take(&text));
}

char *procedure_source(const profile_procedure *procedure)
{
    const char *file = path_name(procedure->source_file);

    return procedure->source_line ? text_format("%s:%" PRId64, file, procedure->source_line)
                                  : text_copy(file);
}

void figures_put_name(sheet *out, const char *before, const profile_procedure *p, const char *mark)
{
    char *remark = text_format("%s%s", p->remark, mark ? mark : ""), *source = procedure_source(p);

    sheet_name(out, "name", before, p->name, remark)->style = p->is_own ? STYLE_CYAN : STYLE_PLAIN;
    sheet_text(out, "stable_id_hex", procedure_id(p));
    sheet_text(out, "module_name", p->module_name);
    sheet_text(out, "source", source);
    free(remark);
    free(source);
}

void figures_put_amount(sheet *out, const run_profile *profile, time_kind kind, double amount,
                        const char *sign)
{
    sheet_number(out, "share", UNIT_SHARE, profile_share_of(profile, kind, amount))->sign = sign;
    sheet_number(out, "amount", stack_figures[kind].unit, amount)->sign = sign;
    sheet_number(out, "margin", UNIT_MARGIN, profile_margin_of(profile, kind, amount));
}
