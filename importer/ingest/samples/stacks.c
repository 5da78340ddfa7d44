/* Fills nxp_sample_stack: merges the run's frames of addresses into one tree of names.
 *
 * The profiler's frames add nothing to a stack, and nor does a part of the function that called it.
 * An outermost frame is a true root if any sample beneath it was walked to the end, or if it
 * stands for time that no sample places. A trace's stacks say so themselves. */
#include "ingest/samples/join.h"

#include "nxp_sample.h"

typedef struct {
    int64_t id, address_id, owner_address_id;
    size_t parent, outermost; /* indexes; a frame without a parent is its own */
    bool profiler, is_whole;
} loaded_frame;

typedef ARRAY_OF(loaded_frame) loaded_frames;

static int compare_frame(const void *key, const void *item)
{
    return COMPARE(*(const int64_t *)key, ((const loaded_frame *)item)->id);
}

static loaded_frame *find_frame(const loaded_frames *frames, int64_t id)
{
    return ARRAY_FIND(frames, &id, compare_frame);
}

static void load_frames(trace_store *store, int64_t file_id, loaded_frames *frames)
{
    frames->count = 0;
    FOR_EACH_ROW (row, store,
                  "SELECT id, parent_id, address_id, profiler, NOT orphaned AND"
                  " (SELECT trace_id FROM nxp_sample_file WHERE id = ?1)"
                  " FROM nxp_sample_frame WHERE file_id = ?1 ORDER BY id",
                  SQL_VALUES(SQL_INT(file_id))) {
        const loaded_frame *parent = find_frame(frames, sqlite3_column_int64(row, 1));
        loaded_frame frame = {sqlite3_column_int64(row, 0),
                              sqlite3_column_int64(row, 2),
                              .parent = parent ? (size_t)(parent - frames->items) : frames->count,
                              .outermost = parent ? parent->outermost : frames->count,
                              .profiler = sqlite3_column_int(row, 3),
                              .is_whole = sqlite3_column_int(row, 4)};

        *ARRAY_PUSH(frames) = frame;
    }
    FOR_EACH_ROW (row, store,
                  "SELECT x.frame_id FROM nxp_sample_thread h JOIN nxp_sample_frame_total x"
                  " ON x.sample_thread_id = h.id"
                  " WHERE h.file_id = ?1 AND x.samples > x.partial_samples"
                  " UNION ALL SELECT f.id FROM nxp_sample_frame f JOIN nxp_sample_address a"
                  " ON a.id = f.address_id WHERE f.file_id = ?1 AND a.naming >= ?2",
                  SQL_VALUES(SQL_INT(file_id), SQL_INT(NXP_NAMING_NOT_SAMPLED))) {
        const loaded_frame *frame = find_frame(frames, sqlite3_column_int64(row, 0));

        if (frame)
            frames->items[frame->outermost].is_whole = true;
    }
}

static sample_stack *add_stack(sample_join *join, sample_stack *parent, sample_code *code)
{
    sample_stack **first = parent ? &parent->first_child : &join->first_root;
    sample_stack *stack = memory_alloc(1, sizeof *stack);

    *stack = (sample_stack){.parent = parent, .next_sibling = *first, .code = code};
    stack->owner = code->own ? code : parent ? parent->owner : NULL;
    stack->depth = parent ? parent->depth + 1 : 0;
    return *first = stack;
}

static sample_stack *find_stack(sample_join *join, sample_stack *parent, sample_code *code)
{
    uint64_t key = join_pair(parent ? parent->id : 0, code->id);
    sample_stack *stack = map_get(&join->stacks, key);

    if (stack)
        return stack;
    stack = add_stack(join, parent, code);
    stack->id = store_insert(
        join->store,
        "INSERT INTO nxp_sample_stack (run_id, parent_id, code_id, owner_code_id, depth)"
        " VALUES (?, ?, ?, ?, ?)",
        SQL_VALUES(SQL_INT(join->run_id), parent ? SQL_INT(parent->id) : SQL_NULL,
                   SQL_INT(code->id), stack->owner ? SQL_INT(stack->owner->id) : SQL_NULL,
                   SQL_INT(stack->depth)));
    map_set(&join->stacks, key, stack);
    return stack;
}

static void place_frame(sample_join *join, const loaded_frames *frames, size_t index)
{
    loaded_frame *frame = &frames->items[index];
    const coded_address *address =
        frame->profiler ? NULL : map_get(&join->addresses, (uint64_t)frame->address_id);
    sample_stack *stack = NULL;

    if (frame->parent != index)
        stack = map_get(&join->frame_stack, (uint64_t)frames->items[frame->parent].id);
    else if (!frame->is_whole || !address)
        stack = find_stack(join, NULL, join_unknown_callers(join));
    if (address && !(address->is_part && stack && stack->code == address->code))
        stack = find_stack(join, stack, address->code);
    map_set(&join->frame_stack, (uint64_t)frame->id, stack);
    frame->owner_address_id = address && address->code->own
                                  ? frame->address_id
                                  : frames->items[frame->parent].owner_address_id;
    store_run(
        join->store,
        "UPDATE nxp_sample_frame SET stack_id = ?, owner_address_id = nullif(?, 0) WHERE id = ?",
        SQL_VALUES(SQL_INT(stack ? stack->id : 0), SQL_INT(frame->owner_address_id),
                   SQL_INT(frame->id)));
}

/* `edges` holds, for each caller and callee on the path, the stack that has them first. */
static void enter(sample_stack *stack, pointer_map *edges)
{
    uint64_t edge = join_pair(stack->parent ? stack->parent->code->id : 0, stack->code->id);

    stack->first_of_code = stack->code->on_path++ == 0;
    stack->first_of_edge = !map_get(edges, edge);
    if (stack->first_of_edge)
        map_set(edges, edge, stack);
}

static void leave(sample_stack *stack, pointer_map *edges)
{
    stack->code->on_path--;
    if (stack->first_of_edge)
        map_set(edges, join_pair(stack->parent ? stack->parent->code->id : 0, stack->code->id),
                NULL);
}

/* Finds where recursion has to count once, in one walk of the tree. */
static void mark_firsts(sample_stack *stack)
{
    pointer_map edges = {0};

    while (stack) {
        enter(stack, &edges);

        sample_stack *next = stack->first_child;

        for (; !next && stack; stack = stack->parent) {
            leave(stack, &edges);
            next = stack->next_sibling;
        }
        stack = next;
    }
    map_free(&edges, NULL);
}

void join_stacks(sample_join *join)
{
    trace_store *store = join->store;
    loaded_frames frames = {0};

    FOR_EACH_ROW (file, store, "SELECT id FROM nxp_sample_file WHERE run_id = ? ORDER BY id",
                  SQL_VALUES(SQL_INT(join->run_id))) {
        load_frames(store, sqlite3_column_int64(file, 0), &frames);
        for (size_t i = 0; i < frames.count && !store->failed; i++)
            place_frame(join, &frames, i);
    }
    ARRAY_FREE(&frames);
    mark_firsts(join->first_root);
}

void join_load(sample_join *join)
{
    trace_store *store = join->store;
    sql_value run = SQL_INT(join->run_id);

    FOR_EACH_ROW (row, store, "SELECT id, own FROM nxp_sample_code WHERE run_id = ?",
                  SQL_VALUES(run)) {
        sample_code *code = memory_alloc(1, sizeof *code);

        *code = (sample_code){sqlite3_column_int64(row, 0), .own = sqlite3_column_int(row, 1)};
        map_set(&join->codes, (uint64_t)code->id, code);
    }
    FOR_EACH_ROW (row, store,
                  "SELECT id, parent_id, code_id FROM nxp_sample_stack WHERE run_id = ?"
                  " ORDER BY id",
                  SQL_VALUES(run)) {
        sample_code *code = map_get(&join->codes, (uint64_t)sqlite3_column_int64(row, 2));
        sample_stack *parent = map_get(&join->stacks, (uint64_t)sqlite3_column_int64(row, 1));

        if (code) {
            sample_stack *stack = add_stack(join, parent, code);

            stack->id = sqlite3_column_int64(row, 0);
            map_set(&join->stacks, (uint64_t)stack->id, stack);
        }
    }
    FOR_EACH_ROW (row, store,
                  "SELECT f.id, f.stack_id FROM nxp_sample_frame_total x"
                  " CROSS JOIN nxp_sample_frame f ON f.id = x.frame_id",
                  NULL, 0)
        map_set(&join->frame_stack, (uint64_t)sqlite3_column_int64(row, 0),
                map_get(&join->stacks, (uint64_t)sqlite3_column_int64(row, 1)));
    mark_firsts(join->first_root);
}
