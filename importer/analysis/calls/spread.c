/* The first pass finds the extremes, and the second sorts the calls into ranges between them. */
#include "analysis/calls/spread.h"

#include "input/quantity.h"
#include "support/memory.h"

#include <inttypes.h>

enum {
    BUCKET_BITS = 7, /* a bucket is under 1% wide */
    BUCKETS = 64 << BUCKET_BITS,
    RANGES = 10,
    SEARCH_CELLS = 1 << 16,
};

typedef struct spread_bucket {
    int64_t calls;
    double total_ns;
} spread_bucket;

static size_t bucket_of(int64_t ns)
{
    int shift = 63 - __builtin_clzll((uint64_t)ns | 1 << BUCKET_BITS) - BUCKET_BITS;

    return ((size_t)shift << BUCKET_BITS) + (size_t)(ns >> shift);
}

DEFINE_ORDER(slowest_first, subject_call, COMPARE(b->duration_ns, a->duration_ns),
             call_place_order(&a->place, &b->place));

static void keep_slowest(subject_calls *calls, size_t wanted)
{
    ARRAY_SORT(calls, slowest_first);
    calls->count = wanted && wanted < calls->count ? wanted : calls->count;
}

static void add_duration(call_spread *spread, int64_t ns)
{
    spread_bucket *bucket = &spread->buckets[bucket_of(ns)];

    bucket->calls++;
    bucket->total_ns += (double)ns;
    spread->total_ns += (double)ns;
    if (!spread->calls++ || ns < spread->shortest_ns)
        spread->shortest_ns = ns;
    spread->longest_ns = ns_max(spread->longest_ns, ns);
}

static void find_extremes(const call_subject *subject, size_t wanted, call_spread *spread)
{
    subject_cursor cursor = subject_open(subject, 0, LATEST_NS);
    subject_calls *slowest = &spread->slowest;
    int64_t least_ns = 0; /* a quicker call is not among the slowest */

    spread->first_start_ns = LATEST_NS;
    for (const subject_call *call; (call = subject_next(&cursor));) {
        if (call->is_cut)
            spread->cut_calls++;
        else
            add_duration(spread, call->duration_ns);
        spread->first_start_ns = ns_min(spread->first_start_ns, call->start_ns);
        spread->last_start_ns = ns_max(spread->last_start_ns, call->start_ns);
        if (call->duration_ns < least_ns || (call->is_cut && !call->duration_ns))
            continue;
        *ARRAY_PUSH(slowest) = *call;
        if (wanted && slowest->count / 2 > wanted) {
            keep_slowest(slowest, wanted);
            least_ns = slowest->items[wanted - 1].duration_ns;
        }
    }
    keep_slowest(slowest, wanted);
}

/* Each range is as wide as the last one, or if `geometric` as many times wider. */
static void make_ranges(spread_ranges *ranges, int64_t low, int64_t high, int64_t calls,
                        bool geometric)
{
    int64_t count = calls < RANGES ? calls : RANGES;
    double base = fmax((double)low, 1);

    for (int64_t i = 1, from = low; i <= count; i++) {
        double part = (double)i / (double)count;
        double end = geometric ? base * pow((double)high / base, part)
                               : (double)low + (double)(high - low) * part;
        int64_t to = i == count ? high : (int64_t)end;

        if (to > from || (i == count && !ranges->count))
            *ARRAY_PUSH(ranges) = (spread_range){.from_ns = from, .to_ns = to};
        from = ns_max(from, to);
    }
}

static void add_to_range(spread_ranges *ranges, int64_t key_ns, int64_t duration_ns)
{
    spread_range *range = ranges->items;

    while (key_ns >= range->to_ns && range < &ranges->items[ranges->count - 1])
        range++;
    range->calls++;
    range->total_ns += (double)duration_ns;
    range->longest_ns = ns_max(range->longest_ns, duration_ns);
}

static bool is_whole_run(const call_subject *subject)
{
    return !subject->run->input.windowed && !subject->run->input.thread;
}

static void fill_ranges(const call_subject *subject, call_spread *spread)
{
    subject_cursor cursor = subject_open(subject, 0, LATEST_NS);
    call_places places = {0};

    make_ranges(&spread->by_duration, spread->shortest_ns, spread->longest_ns, spread->calls, true);
    make_ranges(&spread->by_start, spread->first_start_ns, spread->last_start_ns, spread->calls,
                false);
    for (size_t i = 0; subject->procedure && i < spread->slowest.count; i++)
        *ARRAY_PUSH(&places) = &spread->slowest.items[i].place;
    call_numbers_begin(&places);
    for (const subject_call *call; (call = subject_next(&cursor));) {
        call_numbers_count(&places, &call->place);
        if (call->is_cut || !spread->calls)
            continue;
        add_to_range(&spread->by_duration, call->duration_ns, call->duration_ns);
        add_to_range(&spread->by_start, call->start_ns, call->duration_ns);
    }
    call_numbers_end(&places);
    if (!is_whole_run(subject))
        call_numbers_find(subject->run, &places);
    ARRAY_FREE(&places);
}

static const char *describe_choice(const call_subject *subject)
{
    const run_input *input = &subject->run->input;

    return input->windowed ? " in that window" : input->thread ? " on those threads" : "";
}

static bool fail_without_calls(const call_subject *subject, error_info *error)
{
    const char *where = describe_choice(subject);

    if (!subject->procedure)
        return error_set(error, "no whole frame was recorded%s", where);
    error_set(error, "no call of %s was timed%s", subject->procedure->label, where);
    if (subject->procedure->is_counted)
        error_hint(error, "they were only counted: record with NEXUS_PROFILE_MODE=full, and for a "
                          "hooked copy see `nxprof inspect`");
    return false;
}

bool spread_load(const call_subject *subject, size_t wanted, call_spread *spread, error_info *error)
{
    spread->buckets = memory_alloc(BUCKETS, sizeof *spread->buckets);
    find_extremes(subject, wanted, spread);
    if (!spread->slowest.count)
        return fail_without_calls(subject, error);
    fill_ranges(subject, spread);
    return query_check(error);
}

void spread_free(call_spread *spread)
{
    free(spread->buckets);
    ARRAY_FREE(&spread->by_duration);
    ARRAY_FREE(&spread->by_start);
    ARRAY_FREE(&spread->slowest);
}

double spread_percentile_ns(const call_spread *spread, double fraction)
{
    double left = fmax(ceil(fraction * (double)spread->calls - 1e-9), 1);

    for (size_t i = 0; i < BUCKETS; i++) {
        const spread_bucket *bucket = &spread->buckets[i];

        left -= (double)bucket->calls;
        if (left <= 0)
            return bucket->total_ns / (double)bucket->calls;
    }
    return NAN;
}

/* The wanted call is the `number`th of those that start from `from_ns` to `to_ns`. */
typedef struct {
    int64_t from_ns, to_ns, number;
} call_search;

static void narrow_search(const call_subject *subject, call_search *search)
{
    subject_cursor cursor = subject_open(subject, search->from_ns, search->to_ns);
    int64_t width = (search->to_ns - search->from_ns) / SEARCH_CELLS + 1, cell = 0;
    int64_t *counts = memory_alloc(SEARCH_CELLS, sizeof *counts);

    for (const subject_call *call; (call = subject_next(&cursor));) {
        if (call->start_ns >= search->from_ns && call->start_ns <= search->to_ns)
            counts[(call->start_ns - search->from_ns) / width]++;
    }
    for (; cell < SEARCH_CELLS - 1 && search->number > counts[cell]; cell++)
        search->number -= counts[cell];
    search->from_ns += cell * width;
    search->to_ns = search->from_ns + width - 1;
    free(counts);
}

/* Among all the run's calls. Leaves `found` as it is if none that starts by the search's end has
 * that number. */
static void find_numbered(const call_subject *subject, call_search search, call_place *found)
{
    loaded_run run = *subject->run;
    const call_subject whole = {&run, subject->procedure};

    run.input.thread = NULL;
    run.input.windowed = false;
    while (search.from_ns < search.to_ns)
        narrow_search(&whole, &search);

    subject_cursor cursor = subject_open(&whole, search.from_ns, search.to_ns);
    for (const subject_call *call; (call = subject_next(&cursor));) {
        if (call->start_ns == search.from_ns && --search.number == 0)
            *found = call->place;
    }
}

bool spread_find_call(const call_subject *subject, const call_spread *spread, uint64_t number,
                      subject_call *found, error_info *error)
{
    int64_t calls = spread->calls + spread->cut_calls;
    call_search search = {0, spread->last_start_ns, number < INT64_MAX ? (int64_t)number : 0};
    call_place place = {0};

    if (subject->procedure)
        find_numbered(subject, search, &place);

    subject_cursor cursor = subject_open(subject, place.start_ns, place.start_ns);
    *found = (subject_call){.duration_ns = -1};
    for (const subject_call *call; (call = subject_next(&cursor));) {
        bool is_wanted = subject->procedure ? call_place_order(&call->place, &place) == 0
                                            : call->place.number == search.number;

        if (is_wanted && call->duration_ns > found->duration_ns)
            *found = *call;
    }
    found->place.number = search.number;
    if (found->duration_ns >= 0)
        return true;
    if (subject->procedure && is_whole_run(subject))
        return error_misuse(error, "there is no call %" PRIu64 ": they go from 1 to %" PRId64,
                            number, calls);
    error_misuse(error, "there is no %s %" PRIu64 "%s", subject_noun(subject), number,
                 describe_choice(subject));
    return error_hint(error, "numbers count over the whole run, as `nxprof calls` lists them");
}
