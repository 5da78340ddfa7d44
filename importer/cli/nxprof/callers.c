/* nxprof callers: one procedure, with the calls into it and out of it. */
#include "analysis/edges.h"
#include "analysis/lookup.h"
#include "analysis/run.h"
#include "cli/nxprof/commands.h"
#include "cli/nxprof/hotspots.h"
#include "cli/nxprof/shared_options.h"
#include "output/text/short_name.h"
#include "output/text/summary.h"
#include "output/text/table.h"
#include "output/text/units.h"
#include "output/text/width.h"
#include "support/memory.h"
#include "support/terminal.h"
#include "support/utf8.h"

#include <math.h>
#include <string.h>

typedef struct {
    const profile_procedure *other; /* NULL for the calls that have no recorded caller */
    call_edge edge;
} neighbour;

typedef ARRAY_OF(neighbour) neighbour_list;

typedef struct {
    const profile_procedure *procedure;
    neighbour_list callers, callees;
} neighbourhood;

static int heaviest_first(const void *left, const void *right)
{
    const neighbour *a = left, *b = right;

    if (a->edge.inclusive_seconds != b->edge.inclusive_seconds)
        return a->edge.inclusive_seconds < b->edge.inclusive_seconds ? 1 : -1;
    return strcmp(a->other->label, b->other->label);
}

static void collect(const edge_list *edges, neighbourhood *around)
{
    const profile_procedure *p = around->procedure;
    call_edge rest = {.calls = p->calls,
                      .untimed_calls = p->untimed_calls,
                      .open_frames = p->open_frames,
                      .inclusive_seconds = NAN};

    for (size_t i = 0; i < edges->count; i++) {
        const call_edge *edge = &edges->items[i];

        if (edge->caller == p)
            *ARRAY_PUSH(&around->callees) = (neighbour){edge->callee, *edge};
        if (edge->callee == p) {
            *ARRAY_PUSH(&around->callers) = (neighbour){edge->caller, *edge};
            rest.calls -= edge->calls;
            rest.untimed_calls -= edge->untimed_calls;
            rest.open_frames -= edge->open_frames;
        }
    }
    ARRAY_SORT(&around->callers, heaviest_first);
    ARRAY_SORT(&around->callees, heaviest_first);
    /* With recursion the edges overlap, so subtracting their times would prove nothing. */
    if (!around->callers.count && rest.calls > rest.untimed_calls)
        rest.inclusive_seconds = p->inclusive_seconds;
    if (rest.calls > 0 || rest.open_frames > 0)
        *ARRAY_PUSH(&around->callers) = (neighbour){NULL, rest};
}

static void add_neighbour(text_table *table, const run_profile *profile, const neighbour *row,
                          const char *relation)
{
    const call_edge *edge = &row->edge;
    double seconds = edge_seconds(edge);
    char *remark = text_format("%s%s%s", row->other ? row->other->remark : "",
                               row->other && edge->caller == edge->callee ? " (itself)" : "",
                               edge->open_frames ? " (open call)" : "");
    char *source = row->other ? hotspot_source(row->other) : text_copy("");

    table_add(table, STYLE_BOLD, relation);
    table_add_share(table, profile_share(profile, seconds));
    table_add_seconds(table, STYLE_PLAIN, seconds);
    table_add(table, STYLE_PLAIN, format_count(edge->calls).text);
    table_add_name(table, row->other ? STYLE_CYAN : STYLE_DIM, NULL,
                   row->other ? row->other->name : "(no recorded caller)", remark);
    table_add(table, STYLE_DIM, source);
    free(remark);
    free(source);
}

static void print_name(const profile_procedure *p)
{
    size_t width = terminal_width(stdout);
    char *label = utf8_printable(p->label), *source = hotspot_source(p);
    byte_buffer name = {0};

    short_name_append(&name, label, width ? width : SIZE_MAX);
    style_printf(STYLE_BOLD, "%s", buffer_text(&name));
    if (*source) {
        bool fits = !width || width_of(buffer_text(&name)) + 2 + width_of(source) <= width;

        fputs(fits ? "  " : "\n", stdout);
        style_printf(STYLE_DIM, "%s", source);
    }
    putchar('\n');
    buffer_free(&name);
    free(label);
    free(source);
}

static void print_totals(const run_profile *profile, const profile_procedure *p)
{
    fputs(format_counted(p->calls, "call").text, stdout);
    if (p->unwind_returns)
        printf(", %s left by unwinding", format_count(p->unwind_returns).text);
    if (p->untimed_calls)
        printf(", %s untimed", format_count(p->untimed_calls).text);
    if (p->calls > p->untimed_calls) {
        printf(": %s inclusive, %s self", format_seconds(p->inclusive_seconds).text,
               format_seconds(p->self_seconds).text);
        if (p->self_seconds > 0)
            printf(" (%s of the run)", format_share(profile_share(profile, p->self_seconds)).text);
    }
    if (p->open_frames)
        printf("; %s open, with at least %s self", format_count(p->open_frames).text,
               format_seconds(p->open_self_seconds).text);
    putchar('\n');
}

static void print_table(const run_profile *profile, const neighbourhood *around, uint64_t limit)
{
    static const table_column columns[] = {
        {"", COLUMN_TEXT, 0},        {"share", COLUMN_NUMBER, 0},
        {"", COLUMN_TEXT, 2},        {"inclusive", COLUMN_NUMBER, 0},
        {"count", COLUMN_NUMBER, 0}, {"procedure", COLUMN_NAME, 0},
        {"source", COLUMN_TEXT, 1},
    };
    text_table table = {.columns = columns, .column_count = COUNT_OF(columns)};
    size_t callers = rows_shown(limit, around->callers.count);
    size_t callees = rows_shown(limit, around->callees.count);
    size_t hidden = around->callers.count + around->callees.count - callers - callees;

    for (size_t i = 0; i < callers; i++)
        add_neighbour(&table, profile, &around->callers.items[i], i ? "" : "called by");
    if (callees)
        table_skip(&table, COUNT_OF(columns));
    for (size_t i = 0; i < callees; i++)
        add_neighbour(&table, profile, &around->callees.items[i], i ? "" : "calls");
    print_name(around->procedure);
    print_totals(profile, around->procedure);
    table_print(&table);
    if (hidden)
        table_footnote(&table, "%s; --limit 0 shows all",
                       format_counted((int64_t)hidden, "more row").text);
}

static void write_side(record_writer *out, const char *relation, const neighbour_list *side,
                       uint64_t limit)
{
    for (size_t i = 0; i < rows_shown(limit, side->count); i++) {
        const neighbour *row = &side->items[i];

        records_text(out, relation);
        records_text(out, row->other ? row->other->name : NULL);
        records_text(out, row->other ? row->other->stable_id : NULL);
        records_integer(out, row->edge.calls);
        records_integer(out, row->edge.untimed_calls);
        records_integer(out, row->edge.open_frames);
        records_number(out, row->edge.inclusive_seconds);
    }
}

static void write_rows(const loaded_run *run, const neighbourhood *around, uint64_t limit,
                       int format)
{
    const profile_procedure *p = around->procedure;
    neighbour own = {p,
                     {.calls = p->calls,
                      .untimed_calls = p->untimed_calls,
                      .open_frames = p->open_frames,
                      .inclusive_seconds = p->inclusive_seconds}};
    record_writer out;

    records_open(&out, format);
    run_write_json(run, &out.json, "run");
    records_begin_rows(
        &out, "rows",
        "relation,name,stable_id_hex,calls,untimed_calls,open_frames,inclusive_seconds");
    write_side(&out, "procedure", &(neighbour_list){.items = &own, .count = 1}, 0);
    write_side(&out, "caller", &around->callers, limit);
    write_side(&out, "callee", &around->callees, limit);
    records_close(&out);
}

bool command_callers(int argc, char **argv, error_info *error)
{
    input_request request = {0};
    uint64_t limit = OPTION_UNSET;
    int format = FORMAT_TABLE;
    const option_spec options[] = {
        INPUT_RUN_OPTION(&request), LIMIT_OPTION(&limit), FORMAT_OPTION(&format), {0}};
    const command_spec command = {
        .name = "nxprof callers",
        .operands = "INPUT NAME",
        .summary =
            "Shows who called one procedure, and what it called." INPUT_HELP
            "\nNAME is a name, a symbol, a stable id or a glob. C++ parameters are optional.",
        .example = "nxprof callers nexus-profile-4120-1.nxtrace Parser::next",
        .options = options,
        .min_operands = 2,
        .max_operands = 2};
    string_list operands = {0};
    loaded_run run = {0};
    edge_list edges = {0};
    neighbourhood around = {0};
    bool ok = options_parse(&command, argc, argv, &operands, error);

    request.path = ok ? operands.items[0] : NULL;
    ok = ok && run_load(&request, &run, error) &&
         lookup_procedure(&run.profile, operands.items[1], &around.procedure, error) &&
         edges_load(&run.input, &run.profile, &edges, error);
    if (ok) {
        limit = limit_or_default(limit, format, TABLE_ROWS);
        collect(&edges, &around);
        if (format == FORMAT_TABLE)
            print_table(&run.profile, &around, limit);
        else
            write_rows(&run, &around, limit, format);
        health_print(&run.health, NULL);
    }
    ARRAY_FREE(&around.callers);
    ARRAY_FREE(&around.callees);
    ARRAY_FREE(&edges);
    run_close(&run);
    strings_free(&operands);
    return ok;
}
