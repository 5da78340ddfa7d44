/* Lists the procedures and library functions, hottest first.
 *
 * When they do not all fit, inclusive time decides which stay, so that callers outlast callees. */
#include "output/html/page.h"

#include "analysis/profile/names.h"
#include "analysis/profile/untimed.h"
#include "output/text/figures.h"
#include "support/memory.h"

#include "procedure_traits.sql.h"
#include "sampled_traits.sql.h"
#include "window_traits.sql.h"

#include <math.h>
#include <string.h>

typedef struct {
    int64_t threads;
    bool is_recursive;
    bool lacks_calls; /* the window leaves out those that were only counted */
    const char
        *brief; /* a C++ name without its types, but for those that tell it from a namesake */
} procedure_traits;

typedef struct {
    const profile_procedure *procedure;
    double key;
    char *json;
} listed_procedure;

typedef ARRAY_OF(listed_procedure) procedure_listing;

DEFINE_ORDER(highest_key_first, listed_procedure, COMPARE(b->key, a->key),
             strcmp(a->procedure->label, b->procedure->label));

static bool is_demangled(const profile_procedure *p)
{
    return *p->linkage_name && strcmp(p->linkage_name, p->name) != 0;
}

/* What a row is, if it is no procedure or function. Otherwise NULL. */
static const char *stands_for(const run_profile *profile, const profile_procedure *p)
{
    if (p->is_unplaced)
        return "time that a clock measured, and that no sample places in any code";
    if (p->is_unknown_callers)
        return "the callers that a partial stack did not reach";
    if (p != untimed_calls_of(profile))
        return NULL;
    return strcmp(p->name, UNTIMED_NAME) == 0
               ? "calls that were only counted, between a timed call and its nearest timed caller"
               : "calls that were only counted, which may lie between a call and its timed caller";
}

static void make_brief_names(const run_profile *profile, procedure_traits *traits)
{
    ARRAY_OF(const char *) names = {0}, bare = {0};

    FOR_EACH (const profile_procedure, p, &profile->procedures) {
        *ARRAY_PUSH(&names) = p->name;
        *ARRAY_PUSH(&bare) = is_demangled(p) ? kept_take(name_bare(p->name)) : p->name;
    }

    char **differences = names_differences(names.items, bare.items, names.count);
    for (size_t i = 0; i < names.count; i++) {
        const char *words = differences[i] ? kept_format(" [%s]", kept_take(differences[i])) : "";

        if (strcmp(names.items[i], bare.items[i]) != 0)
            traits[i].brief =
                kept_format("%s%s%s", bare.items[i], words, profile->procedures.items[i].remark);
    }
    free(differences);
    ARRAY_FREE(&names);
    ARRAY_FREE(&bare);
}

static void write_flag(json_writer *json, const char *key, bool is_set)
{
    if (is_set)
        json_raw(json, key, "true");
}

/* The page's keys for figures of the one table. A list ends with {0}. */
typedef struct {
    const char *key, *figure;
} page_figure;

static const page_figure traced_figures[] = {
    {"line", "source_line"}, {"untimed", "untimed_calls"},     {"unwinds", "unwind_returns"},
    {"open", "open_frames"}, {"overhead", "overhead_seconds"}, {"median", "p50_seconds"},
    {"p99", "p99_seconds"},  {"max", "max_seconds"},           {0}};
static const page_figure sampled_figures[] = {{"samples", "samples"},
                                              {"running", "running_seconds"},
                                              {"margin", "margin_seconds"},
                                              {"library", "library_running_seconds"},
                                              {"inclusiveSamples", "inclusive_samples"},
                                              {"inclusive", "inclusive_running_seconds"},
                                              {"waited", "waited_seconds"},
                                              {"inclusiveWaiting", "inclusive_waiting_seconds"},
                                              {0}};

static void write_figures(json_writer *json, const page_figure *list, const run_profile *profile,
                          const profile_procedure *p)
{
    for (; list->key; list++) {
        const procedure_figure *figure = figure_named(list->figure);

        if (figure_is_integer(figure))
            json_integer(json, list->key, figure_integer(figure, p));
        else
            page_time(json, list->key, figure_number(figure, profile, p));
    }
}

static void write_sampled(json_writer *json, const run_profile *profile, const profile_procedure *p,
                          int64_t calls)
{
    json_begin_object(json, "sampled");
    write_figures(json, sampled_figures, profile, p);
    page_time(json, "perCall", profile_per_call(profile, p->running_seconds, calls));
    page_time(json, "waitedMargin", profile_margin_of(profile, TIME_WAITING, p->waited_seconds));
    if (p->waited_in)
        page_text(json, "waitedIn", p->waited_in->name, PAGE_LABEL_BYTES);
    json_end_object(json);
}

static char *encode_procedure(const run_profile *profile, const profile_procedure *p,
                              procedure_traits traits)
{
    json_writer json = {0};

    json_begin_object(&json, NULL);
    page_text(&json, "name", p->label, PAGE_NAME_BYTES);
    if (traits.brief)
        page_text(&json, "brief", traits.brief, PAGE_NAME_BYTES);
    page_text(&json, "unit", p->unit_name, PAGE_LABEL_BYTES);
    page_text(&json, "file", p->source_file, PAGE_NAME_BYTES);
    page_text(&json, "module", p->module_name, PAGE_LABEL_BYTES);
    if (p->has_calls)
        json_integer(&json, "calls", p->calls);
    else
        json_raw(&json, "calls", "null");
    json_integer(&json, "threads", traits.threads);
    write_flag(&json, "recursive", traits.is_recursive);
    write_flag(&json, "counted", p->is_counted || traits.lacks_calls);
    write_flag(&json, "lacksCalls", traits.lacks_calls);
    write_flag(&json, "holdsCounted", p->holds_counted);
    write_flag(&json, "foreign", profile->has_samples && !p->is_own && !p->is_zone);
    write_flag(&json, "zone", p->is_zone);
    write_flag(&json, "unplaced", p->is_unplaced);
    write_flag(&json, "untimedCalls", p == untimed_calls_of(profile));
    if (stands_for(profile, p))
        json_text(&json, "standsFor", stands_for(profile, p));
    write_figures(&json, traced_figures, profile, p);
    page_time(&json, "self", procedure_if_timed(p, p->self_seconds));
    page_time(&json, "openSelf", p->open_frames ? p->open_self_seconds : NAN);
    page_time(&json, "inclusive", procedure_if_timed(p, p->inclusive_seconds));
    if (p->inclusive_running_seconds > 0 || p->inclusive_waiting_seconds > 0)
        write_sampled(&json, profile, p, traits.lacks_calls ? 0 : p->calls);
    json_end_object(&json);
    return buffer_take(&json.out);
}

/* Each query gives a procedure, which `read` finds, and 0 for the traits that it does not know. */
static void load_traits(const loaded_run *run, const char *sql, procedure_reader *read,
                        procedure_traits *traits)
{
    for (run_query query = query_start(&run->input, sql); query_next(&query);) {
        const profile_procedure *p = read(&run->profile, &query);
        int64_t threads = query_integer(&query);

        if (!p)
            continue;
        procedure_traits *known = &traits[profile_index(&run->profile, p)];
        known->threads = threads > known->threads ? threads : known->threads;
        known->is_recursive |= query_integer(&query) != 0;
        known->lacks_calls |= query_integer(&query) != 0;
    }
}

/* Its largest share of any kind of time, with its callees. */
static double weight_of(const run_profile *profile, const profile_procedure *p)
{
    double traced = fmax(p->inclusive_seconds, p->self_seconds);
    double sampled = fmax(profile_share_of(profile, TIME_RUNNING, p->inclusive_running_seconds),
                          profile_share_of(profile, TIME_WAITING, p->inclusive_waiting_seconds));

    /* A call that never ended has no inclusive time, and is likely to be near a root. */
    if (p->open_frames || stands_for(profile, p) || (!p->calls && !profile->has_samples))
        return INFINITY;
    /* Where there is no time at all, the calls decide. */
    return fmax(fmax(sampled, profile_share(profile, traced)), -1 / (1 + (double)p->calls));
}

static void choose_procedures(report_page *page, const procedure_traits *traits,
                              procedure_listing *list)
{
    const run_profile *profile = &page->run->profile;
    time_kind time = run_leading_time(page->run);
    size_t kept = 0;
    double rest_seconds = 0;

    FOR_EACH (const profile_procedure, p, &profile->procedures) {
        if (!procedure_ran(p) && page->run->input.thread && p != untimed_calls_of(profile))
            continue;
        *ARRAY_PUSH(list) = (listed_procedure){.procedure = p, .key = weight_of(profile, p)};
    }
    ARRAY_SORT(list, highest_key_first);
    for (size_t bytes = 0; kept < list->count && bytes < PAGE_PROCEDURE_BYTES; kept++) {
        listed_procedure *entry = &list->items[kept];

        entry->key = procedure_seconds(entry->procedure, time);
        entry->json = encode_procedure(profile, entry->procedure,
                                       traits[profile_index(profile, entry->procedure)]);
        bytes += strlen(entry->json);
    }
    for (size_t i = kept; i < list->count; i++)
        rest_seconds += procedure_seconds(list->items[i].procedure, time);
    if (kept < list->count)
        page_note(page, "Not listed: %s with %s of the %s time. nxprof report has them all.",
                  format_counted((int64_t)(list->count - kept), "procedure").text,
                  format_share(fmax(profile_share_of(profile, time, rest_seconds), 0)).text,
                  time == TIME_TRACED ? "self" : "running");
    list->count = kept;
    ARRAY_SORT(list, highest_key_first);
}

static void write_procedures(report_page *page, const procedure_traits *traits)
{
    const run_profile *profile = &page->run->profile;
    procedure_listing list = {0};

    page->places = memory_alloc(profile->procedures.count + 1, sizeof *page->places);
    for (size_t i = 0; i < profile->procedures.count; i++)
        page->places[i] = NOT_LISTED;
    choose_procedures(page, traits, &list);
    json_begin_array(&page->json, "procedures");
    for (size_t i = 0; i < list.count; i++) {
        page->places[profile_index(profile, list.items[i].procedure)] = (int32_t)i;
        json_raw(&page->json, NULL, list.items[i].json);
        free(list.items[i].json);
    }
    json_end_array(&page->json);
    ARRAY_FREE(&list);
}

void page_write_hotspots(report_page *page)
{
    const loaded_run *run = page->run;
    procedure_traits *traits = memory_alloc(run->profile.procedures.count + 1, sizeof *traits);

    load_traits(run, procedure_traits_sql, profile_read_key, traits);
    load_traits(run, sampled_traits_sql, profile_read_code, traits);
    if (run->input.windowed)
        load_traits(run, window_traits_sql, profile_read_key, traits);
    make_brief_names(&run->profile, traits);
    json_begin_object(&page->json, "hotspots");
    write_procedures(page, traits);
    page_write_edges(page);
    page_end_section(page);
    free(traits);
}
