/* Tells running from waiting and queueing, by the samples that overlap the compared calls.
 *
 * A sample stands for the time before it, and counts with the part of that which is in the call. */
#include "analysis/why/why_parts.h"

#include "support/memory.h"
#include "support/path.h"

#include "why_samples.sql.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    thread_key thread;
    double start, end;
    bool is_waiting, is_queued, is_profiler;
    const profile_procedure *owner, *library;
    const char *thread_name, *file;
    int64_t line, samples;
} timed_sample;

typedef struct {
    why_place place;
    const char *text;
    double seconds;
} source_line;

/* The places of one thread. */
typedef struct {
    why_places places;
    pointer_map indexes;
} place_table;

typedef struct {
    call_explanation *why;
    thread_key *keys; /* of the compared calls */
    place_table own, other;
    size_t other_thread; /* whose places `other` has, as an index plus one */
    ARRAY_OF(source_line) lines;
    pointer_map line_indexes;
} sample_reader;

static uint64_t index_of(const call_explanation *why, const profile_procedure *procedure)
{
    return procedure ? profile_index(&why->subject.run->profile, procedure) + 1 : 0;
}

static why_place *place_of(const call_explanation *why, place_table *table, const timed_sample *s)
{
    uint64_t key = id_pair(index_of(why, s->owner), 2 * index_of(why, s->library) + s->is_waiting);

    return ARRAY_ITEM_FOR(&table->places, &table->indexes, key, s->owner, s->library,
                          .is_waiting = s->is_waiting);
}

DEFINE_ORDER(most_extra_first, why_place, COMPARE(why_extra(b->seconds), why_extra(a->seconds)));

static void finish_other_thread(sample_reader *reader)
{
    why_places *places = &reader->other.places;

    ARRAY_SORT(places, most_extra_first);
    if (places->count) {
        why_thread *thread = &reader->why->threads.items[reader->other_thread - 1];

        thread->procedure = places->items[0].owner;
        thread->library = places->items[0].library;
        thread->seconds = places->items[0].seconds[SLOW];
    }
    ARRAY_FREE(places);
    map_free(&reader->other.indexes, NULL);
}

static void add_to_other_thread(sample_reader *reader, const timed_sample *sample, double seconds)
{
    call_explanation *why = reader->why;
    why_thread *thread = why_thread_of(why, sample->thread, sample->thread_name);
    size_t index = (size_t)(thread - why->threads.items) + 1;

    if (index != reader->other_thread)
        finish_other_thread(reader);
    reader->other_thread = index;
    thread->running =
        fmax(thread->running, 0) + (sample->is_waiting || sample->is_queued ? 0 : seconds);
    thread->waiting = fmax(thread->waiting, 0) + (sample->is_waiting ? seconds : 0);
    thread->queued = fmax(thread->queued, 0) + (sample->is_queued ? seconds : 0);
    if (!sample->is_queued)
        place_of(why, &reader->other, sample)->seconds[SLOW] += seconds;
}

static void add_line(sample_reader *reader, const why_place *place, const timed_sample *sample,
                     double seconds)
{
    size_t number = (size_t)(place - reader->own.places.items);
    source_line *line = ARRAY_ITEM_FOR(&reader->lines, &reader->line_indexes,
                                       id_pair(number, (uint64_t)sample->line), .place = *place);

    if (!line->text)
        line->text = kept_format("%s:%" PRId64, path_name(sample->file), sample->line);
    line->seconds += seconds;
}

static void add_sample(sample_reader *reader, size_t index, const timed_sample *sample)
{
    call_explanation *why = reader->why;
    const subject_call *call = why_call_at(why, index);
    double seconds = fmin(sample->end, (double)call->end_ns / 1e9) -
                     fmax(sample->start, (double)call->start_ns / 1e9);

    if (seconds <= 0)
        return;
    if (!thread_keys_equal(sample->thread, reader->keys[index])) {
        if (!index && !sample->is_profiler)
            add_to_other_thread(reader, sample, seconds);
        return;
    }
    why->has_states |= !index;
    why->samples += index ? 0 : sample->samples;
    why_add(why, index,
            sample->is_profiler  ? why->profiler
            : sample->is_waiting ? why->waiting
            : sample->is_queued  ? why->queued
                                 : why->running,
            seconds);
    if (sample->is_profiler || sample->is_queued)
        return;

    why_place *place = place_of(why, &reader->own, sample);
    why_add(why, index, place->seconds, seconds);
    if (!index && sample->line)
        add_line(reader, place, sample, seconds);
}

static timed_sample read_sample(const run_profile *profile, run_query *query)
{
    timed_sample sample = {.thread.process_id = query_integer(query)};

    sample.thread.system_id = query_integer(query);
    sample.end = query_number(query);
    sample.start = sample.end - query_number(query);

    const char *state = query_text(query);
    sample.is_waiting = strcmp(state, "waiting") == 0;
    sample.is_queued = strcmp(state, "queued") == 0;
    sample.is_profiler = strcmp(state, "profiler") == 0;
    sample.owner = profile_read_code(profile, query);
    sample.library = profile_read_code(profile, query);
    sample.thread_name = query_text(query);
    sample.file = query_text(query);
    sample.line = query_integer(query);
    sample.samples = query_integer(query);
    return sample;
}

static void read_samples(sample_reader *reader)
{
    const call_explanation *why = reader->why;
    run_query query = query_start(&why->subject.run->input, why_samples_sql);
    double from = INFINITY, to = 0;

    for (size_t i = 0; i <= why->usual.count; i++) {
        from = fmin(from, (double)why_call_at(why, i)->start_ns / 1e9);
        to = fmax(to, (double)why_call_at(why, i)->end_ns / 1e9);
    }
    query_bind_number(&query, ":from", from);
    query_bind_number(&query, ":to", to);
    while (query_next(&query)) {
        timed_sample sample = read_sample(&why->subject.run->profile, &query);

        for (size_t i = 0; i <= why->usual.count; i++)
            add_sample(reader, i, &sample);
    }
    finish_other_thread(reader);
}

static void choose_line(sample_reader *reader)
{
    call_explanation *why = reader->why;
    const why_place *place = why->places.items;
    const source_line *best = NULL;

    FOR_EACH (const source_line, line, &reader->lines) {
        bool is_there = line->place.owner == place->owner &&
                        line->place.library == place->library &&
                        line->place.is_waiting == place->is_waiting;

        if (is_there && (!best || line->seconds > best->seconds))
            best = line;
    }
    why->line = best ? best->text : NULL;
}

void why_load_samples(call_explanation *why)
{
    if (!why->subject.run->profile.has_samples)
        return;

    sample_reader reader = {.why = why,
                            .keys = memory_alloc(why->usual.count + 1, sizeof(thread_key))};

    for (size_t i = 0; i <= why->usual.count; i++)
        reader.keys[i] = subject_read_thread(why->subject.run, why_call_at(why, i)->thread_id).key;
    read_samples(&reader);
    why->places = reader.own.places;
    ARRAY_SORT(&why->places, most_extra_first);
    choose_line(&reader);
    ARRAY_FREE(&reader.lines);
    map_free(&reader.line_indexes, NULL);
    map_free(&reader.own.indexes, NULL);
    free(reader.keys);
}
