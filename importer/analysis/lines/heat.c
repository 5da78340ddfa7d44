/* Charges each sampled stack to the instructions on it, and merges a build's loads. */
#include "analysis/lines/heat.h"

#include "input/id_map.h"
#include "support/memory.h"

#include "heap_frames.sql.h"

/* Indexes count from 1, and 0 is none. */
typedef struct {
    size_t parent, point;
} heat_frame;

typedef struct {
    const run_input *input;
    const run_profile *profile;
    run_heat *heat;
    pointer_map points, frame_indexes; /* indexes, by the id of an address and of a frame */
    ARRAY_OF(heat_frame) frames;
} heat_loader;

static char *text_or_null(run_query *query)
{
    const char *text = query_text(query);

    return *text ? text_copy(text) : NULL;
}

static void load_points(heat_loader *loader)
{
    run_query query =
        query_start(loader->input,
                    "SELECT a.code_id, a.id, m.build_id_hex, a.rva, a.inlined_name, a.source_file,"
                    " a.source_line, a.outer_file, a.outer_line FROM nxp_sample_address a"
                    " JOIN nxp_sample_module m ON m.id = a.module_id"
                    " WHERE a.code_id IS NOT NULL AND a.file_id IN"
                    " (SELECT id FROM nxp_sample_file WHERE run_id = :run)");

    while (query_next(&query)) {
        const profile_procedure *procedure = profile_read_code(loader->profile, &query);

        if (!procedure)
            continue;

        heat_point *point = ARRAY_PUSH(loader->heat);

        point->procedure = procedure;
        map_set_number(&loader->points, (uint64_t)query_integer(&query), loader->heat->count);
        point->build_id = strtoull(query_text(&query), NULL, 16);
        point->place.rva = (uint32_t)query_integer(&query);
        point->place.inlined_name = text_or_null(&query);
        point->place.file = text_or_null(&query);
        point->place.line = (uint32_t)query_integer(&query);
        point->place.outer_file = text_or_null(&query);
        point->place.outer_line = (uint32_t)query_integer(&query);
    }
}

static void load_frames(heat_loader *loader)
{
    for (run_query query = query_start(loader->input, heap_frames_sql); query_next(&query);) {
        uint64_t id = (uint64_t)query_integer(&query);
        heat_frame *frame = ARRAY_PUSH(&loader->frames);

        frame->parent = map_get_number(&loader->frame_indexes, (uint64_t)query_integer(&query));
        frame->point = map_get_number(&loader->points, (uint64_t)query_integer(&query));
        map_set_number(&loader->frame_indexes, id, loader->frames.count);
    }
}

/* `charged` holds, for each procedure, the last `stamp` that it was charged for. */
static void charge(heat_loader *loader, size_t index, heat_time time, size_t *charged, size_t stamp)
{
    for (; index; index = loader->frames.items[index - 1].parent) {
        size_t at = loader->frames.items[index - 1].point;
        heat_point *point = at ? &loader->heat->items[at - 1] : NULL;
        size_t *last = point ? &charged[profile_index(loader->profile, point->procedure)] : NULL;

        if (last && *last != stamp) {
            *last = stamp;
            heat_add(&point->time, &time);
        }
        time = (heat_time){.callee_seconds = time.callee_seconds + time.running_seconds,
                           .waiting_seconds = time.waiting_seconds,
                           .heap = time.heap};
    }
}

static void load_times(heat_loader *loader)
{
    run_query query = query_start(
        loader->input,
        "SELECT x.frame_id, sum(x.samples * (x.state = 0)),"
        " total(x.ticks * (x.state = 0)) / f.qpc_frequency,"
        " total(x.ticks * (x.state = 1)) / f.qpc_frequency FROM nxp_sample_file f"
        " JOIN nxp_sample_thread h ON h.file_id = f.id"
        " JOIN nxp_sample_frame_total x ON x.sample_thread_id = h.id AND x.state < 2"
        " WHERE f.run_id = :run AND thread_is_chosen(:thread, h.system_thread_id, h.name)"
        " GROUP BY x.frame_id");
    size_t *charged = memory_alloc(loader->profile->procedures.count, sizeof *charged);

    for (size_t stamp = 1; query_next(&query); stamp++) {
        size_t index = map_get_number(&loader->frame_indexes, (uint64_t)query_integer(&query));
        heat_time time = {.samples = query_integer(&query)};

        time.running_seconds = query_number(&query);
        time.waiting_seconds = query_number(&query);
        charge(loader, index, time, charged, stamp);
    }
    free(charged);
}

static void charge_allocations(heat_loader *loader)
{
    const run_heap *heap = &loader->profile->heap;
    size_t *charged = memory_alloc(loader->profile->procedures.count + 1, sizeof *charged);

    for (size_t i = 0; i < heap->stacks.count; i++) {
        const heap_stack *stack = &heap->stacks.items[i];
        uint64_t id = (uint64_t)heap->frames.items[stack->top].id;

        if (stack->kind == MEMORY_HEAP)
            charge(loader, map_get_number(&loader->frame_indexes, id),
                   (heat_time){.heap = stack->amounts}, charged, i + 1);
    }
    free(charged);
}

DEFINE_ORDER(compare_points, heat_point, COMPARE(a->procedure, b->procedure),
             COMPARE(a->build_id, b->build_id), COMPARE(a->place.rva, b->place.rva));

static void merge_points(run_heat *heat)
{
    size_t kept = 0;

    ARRAY_SORT(heat, compare_points);
    FOR_EACH (heat_point, point, heat) {
        bool repeats = kept && compare_points(&heat->items[kept - 1], point) == 0;

        if (repeats)
            heat_add(&heat->items[kept - 1].time, &point->time);
        if (repeats || heat_is_cold(&point->time))
            source_place_free(&point->place);
        else
            heat->items[kept++] = *point;
    }
    heat->count = kept;
}

void heat_load(const run_input *input, const run_profile *profile, run_heat *heat)
{
    heat_loader loader = {input, profile, .heat = heat};

    load_points(&loader);
    load_frames(&loader);
    load_times(&loader);
    charge_allocations(&loader);
    merge_points(heat);
    ARRAY_FREE(&loader.frames);
    map_free(&loader.frame_indexes, NULL);
    map_free(&loader.points, NULL);
}

void heat_free(run_heat *heat)
{
    FOR_EACH (heat_point, point, heat)
        source_place_free(&point->place);
    ARRAY_FREE(heat);
}

heat_span heat_of(const run_heat *heat, const profile_procedure *procedure)
{
    size_t first = ARRAY_COUNT_LEADING(point, heat, point->procedure < procedure);
    size_t end = ARRAY_COUNT_LEADING(point, heat, point->procedure <= procedure);

    return (heat_span){first < end ? &heat->items[first] : NULL, end - first};
}

const heat_point *heat_first_placed(heat_span heat)
{
    for (size_t i = 0; i < heat.count; i++)
        if (heat.items[i].place.file)
            return &heat.items[i];
    return NULL;
}
