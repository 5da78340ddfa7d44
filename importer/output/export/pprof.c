/* pprof's gzipped Profile message, with a sample for each stack.
 *
 * A message's fields may come in any order, so each string is written when it is first needed. */
#include "output/export/protobuf.h"
#include "output/export/samples.h"
#include "support/memory.h"
#include "support/utf8.h"

#include <string.h>
#include <zlib.h>

/* The field numbers of profile.proto. Every message with an id has it first. */
enum { FIELD_ID = 1 };
enum {
    PROFILE_SAMPLE_TYPE = 1,
    PROFILE_SAMPLE = 2,
    PROFILE_MAPPING = 3,
    PROFILE_LOCATION = 4,
    PROFILE_FUNCTION = 5,
    PROFILE_STRING = 6,
    PROFILE_COMMENT = 13,
    PROFILE_DEFAULT_TYPE = 14,
};
enum { VALUE_TYPE_NAME = 1, VALUE_TYPE_UNIT = 2 };
enum { SAMPLE_LOCATIONS = 1, SAMPLE_VALUES = 2 };
enum { MAPPING_FILE = 5, MAPPING_HAS_FUNCTIONS = 7, MAPPING_HAS_LINES = 9 };
enum { LOCATION_MAPPING = 2, LOCATION_LINE = 4 };
enum { LINE_FUNCTION = 1, LINE_NUMBER = 2 };
enum { FUNCTION_NAME = 2, FUNCTION_SYMBOL = 3, FUNCTION_FILE = 4, FUNCTION_LINE = 5 };

enum { CHUNK_SIZE = 1 << 16, GZIP_WINDOW_BITS = 16 + MAX_WBITS, GZIP_MEMORY_LEVEL = 8 };
enum { GZIP_UNKNOWN_SYSTEM = 255 };

typedef struct {
    FILE *out;
    z_stream gzip;
    byte_buffer pending;        /* not yet compressed */
    byte_buffer message, inner; /* being built */
    byte_buffer text;
    uint64_t strings;
    string_list modules;
    bool has_calls, has_time[TIME_WAITING + 1]; /* which values a sample has */
    size_t time_values, heap_values;            /* the first of heap_types are those that it has */
} pprof_writer;

/* Go's names. What is in use at the end is not known of a partial capture. */
static const struct {
    const char *name, *unit;
    heap_figure figure;
} heap_types[] = {{"alloc_objects", "count", HEAP_ALLOCATIONS},
                  {"alloc_space", "bytes", HEAP_BYTES},
                  {"inuse_objects", "count", HEAP_LEAKED_BLOCKS},
                  {"inuse_space", "bytes", HEAP_LEAKED}};

static void compress_pending(pprof_writer *writer, int flush)
{
    Bytef chunk[CHUNK_SIZE];

    writer->gzip.next_in = (Bytef *)writer->pending.data;
    writer->gzip.avail_in = (uInt)writer->pending.size;
    do {
        writer->gzip.next_out = chunk;
        writer->gzip.avail_out = sizeof chunk;
        deflate(&writer->gzip, flush);
        fwrite(chunk, 1, sizeof chunk - writer->gzip.avail_out, writer->out);
    } while (writer->gzip.avail_out == 0);
    writer->gzip.next_out = NULL;
    buffer_truncate(&writer->pending, 0);
}

static void write_message(pprof_writer *writer, unsigned field)
{
    protobuf_nest(&writer->pending, field, &writer->message);
    if (writer->pending.size >= CHUNK_SIZE)
        compress_pending(writer, Z_NO_FLUSH);
}

/* pprof prints strings as they are, so they are made printable here. Returns the string's index. */
static uint64_t write_string(pprof_writer *writer, const char *text)
{
    utf8_append_printable(&writer->text, text);
    protobuf_nest(&writer->pending, PROFILE_STRING, &writer->text);
    return writer->strings++;
}

static void write_sample_type(pprof_writer *writer, const char *name, const char *unit)
{
    protobuf_number(&writer->message, VALUE_TYPE_NAME, write_string(writer, name));
    protobuf_number(&writer->message, VALUE_TYPE_UNIT, write_string(writer, unit));
    write_message(writer, PROFILE_SAMPLE_TYPE);
}

/* The flags tell pprof not to look for the image to symbolise it. Returns the mapping's id. */
static uint64_t find_mapping(pprof_writer *writer, const char *module)
{
    for (size_t i = 0; i < writer->modules.count; i++) {
        if (strcmp(writer->modules.items[i], module) == 0)
            return i + 1;
    }
    strings_add(&writer->modules, module);
    protobuf_number(&writer->message, FIELD_ID, writer->modules.count);
    protobuf_number(&writer->message, MAPPING_FILE, write_string(writer, module));
    for (unsigned flag = MAPPING_HAS_FUNCTIONS; flag <= MAPPING_HAS_LINES; flag++)
        protobuf_number(&writer->message, flag, 1);
    write_message(writer, PROFILE_MAPPING);
    return writer->modules.count;
}

/* A procedure is one function and one location, with the same id. */
static void write_procedure(pprof_writer *writer, const profile_procedure *p, uint64_t id)
{
    uint64_t mapping = find_mapping(writer, p->module_name);
    /* pprof rewrites a name that equals its symbol, taking it for one still to be demangled. */
    bool has_symbol = strcmp(p->label, p->linkage_name) != 0;

    protobuf_number(&writer->message, FIELD_ID, id);
    protobuf_number(&writer->message, FUNCTION_NAME, write_string(writer, p->label));
    if (has_symbol)
        protobuf_number(&writer->message, FUNCTION_SYMBOL, write_string(writer, p->linkage_name));
    protobuf_number(&writer->message, FUNCTION_FILE, write_string(writer, p->source_file));
    protobuf_number(&writer->message, FUNCTION_LINE, (uint64_t)p->source_line);
    write_message(writer, PROFILE_FUNCTION);

    protobuf_number(&writer->inner, LINE_FUNCTION, id);
    protobuf_number(&writer->inner, LINE_NUMBER, (uint64_t)p->source_line);
    protobuf_number(&writer->message, FIELD_ID, id);
    protobuf_number(&writer->message, LOCATION_MAPPING, mapping);
    protobuf_nest(&writer->message, LOCATION_LINE, &writer->inner);
    write_message(writer, PROFILE_LOCATION);
}

static void write_sample(pprof_writer *writer, const run_profile *profile,
                         const sample_set *samples, size_t index)
{
    const call_node *nodes = samples->tree.nodes.items;

    for (size_t at = index; at; at = nodes[at].parent)
        buffer_append_varint(&writer->inner, profile_index(profile, nodes[at].procedure) + 1);
    protobuf_nest(&writer->message, SAMPLE_LOCATIONS, &writer->inner);
    if (writer->has_calls)
        buffer_append_varint(&writer->inner, (uint64_t)nodes[index].calls);
    for (size_t time = 0; time < COUNT_OF(writer->has_time); time++) {
        if (writer->has_time[time])
            buffer_append_varint(&writer->inner, (uint64_t)samples->self_ns[time][index]);
    }
    for (size_t i = 0; i < writer->heap_values; i++)
        buffer_append_varint(&writer->inner, 0);
    protobuf_nest(&writer->message, SAMPLE_VALUES, &writer->inner);
    write_message(writer, PROFILE_SAMPLE);
}

static void write_heap_sample(pprof_writer *writer, const run_profile *profile,
                              const heap_stack *stack)
{
    const run_heap *heap = &profile->heap;

    for (size_t at = stack->innermost; at; at = heap->frames.items[at].parent)
        buffer_append_varint(&writer->inner,
                             profile_index(profile, heap_place_of(heap, at)->procedure) + 1);
    protobuf_nest(&writer->message, SAMPLE_LOCATIONS, &writer->inner);
    for (size_t i = 0; i < writer->time_values; i++)
        buffer_append_varint(&writer->inner, 0);
    for (size_t i = 0; i < writer->heap_values; i++)
        buffer_append_varint(&writer->inner, (uint64_t)stack->amounts.of[heap_types[i].figure]);
    protobuf_nest(&writer->message, SAMPLE_VALUES, &writer->inner);
    write_message(writer, PROFILE_SAMPLE);
}

static void write_heap_types(pprof_writer *writer, const loaded_run *run)
{
    const heap_amounts *totals = &run->profile.heap.totals[MEMORY_HEAP];

    for (size_t i = 0; profile_has_heap(&run->profile, &run->input) && i < COUNT_OF(heap_types) &&
                       !isnan(totals->of[heap_types[i].figure]);
         i++, writer->heap_values++)
        write_sample_type(writer, heap_types[i].name, heap_types[i].unit);
}

static void write_sample_types(pprof_writer *writer, const loaded_run *run, time_kind leading)
{
    static const char *const names[] = {"time", "running", "waiting"};

    writer->has_calls = run->health.traces || leading == TIME_TRACED;
    writer->has_time[TIME_TRACED] = health_has_traced_time(&run->health);
    writer->has_time[TIME_RUNNING] = writer->has_time[TIME_WAITING] = leading != TIME_TRACED;
    if (writer->has_calls)
        write_sample_type(writer, "calls", "count");
    writer->time_values = writer->has_calls;
    for (size_t time = 0; time < COUNT_OF(names); time++) {
        if (writer->has_time[time])
            write_sample_type(writer, names[time], "nanoseconds");
        writer->time_values += writer->has_time[time];
    }
    write_heap_types(writer, run);
    /* Without this the default is the last. */
    if (leading != TIME_TRACED || writer->heap_values)
        protobuf_number(&writer->pending, PROFILE_DEFAULT_TYPE,
                        write_string(writer, writer->has_time[leading] ? names[leading] : "calls"));
}

static void write_profile(pprof_writer *writer, const loaded_run *run, const sample_set *samples)
{
    const run_profile *profile = &run->profile;

    write_string(writer, "");
    write_sample_types(writer, run, samples->tree.time);
    FOR_EACH (const health_note, note, &run->health.notes)
        protobuf_number(&writer->pending, PROFILE_COMMENT, write_string(writer, note->text));
    /* pprof names the profile after the first mapping. */
    if (samples->tree.nodes.items[0].first_child)
        find_mapping(writer, samples->tree.nodes.items[samples->tree.nodes.items[0].first_child]
                                 .procedure->module_name);
    for (size_t i = 0; i < profile->procedures.count; i++)
        write_procedure(writer, &profile->procedures.items[i], i + 1);
    for (size_t index = 0; (index = call_tree_next(&samples->tree, index, true));)
        write_sample(writer, profile, samples, index);
    FOR_EACH (const heap_stack, stack, &profile->heap.stacks)
        if (stack->kind == MEMORY_HEAP)
            write_heap_sample(writer, profile, stack);
    compress_pending(writer, Z_FINISH);
}

bool export_pprof(loaded_run *run, const export_options *options, FILE *out, error_info *error)
{
    pprof_writer writer = {.out = out};
    sample_set samples = {0};
    gz_header header = {.os = GZIP_UNKNOWN_SYSTEM}; /* so that every host writes the same bytes */

    if (deflateInit2(&writer.gzip, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW_BITS,
                     GZIP_MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK ||
        deflateSetHeader(&writer.gzip, &header) != Z_OK)
        return error_set(error, "cannot start zlib's compressor");

    bool ok = samples_load(run, options, &samples, error);
    if (ok)
        write_profile(&writer, run, &samples);
    deflateEnd(&writer.gzip);
    buffer_free(&writer.pending);
    buffer_free(&writer.message);
    buffer_free(&writer.inner);
    buffer_free(&writer.text);
    strings_free(&writer.modules);
    samples_free(&samples);
    return ok;
}
