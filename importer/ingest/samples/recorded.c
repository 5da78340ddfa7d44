/* Stores a trace's stacks as the frames of a sample file without samples, so that samples_join and
 * the recording's manifest give them their names and lines.
 *
 * A trace knows only its instrumented images, so frames in others are left out. */
#include "ingest/replay/payloads.h"
#include "ingest/samples/records.h"
#include "nxp_waits.h"

#include "add_recorded_file.sql.h"
#include "recorded_modules.sql.h"

/* As a caller, a frame that is never defined. */
#define LOST_CALLER UINT32_MAX

typedef struct {
    uint32_t number;
    uint64_t address, code_bytes;
} loaded_module;

typedef struct {
    trace_replay *replay;
    sample_records records;
    pointer_map numbers;             /* of the frames, by frame_key */
    ARRAY_OF(loaded_module) modules; /* in order of loading */
    uint64_t procedures;             /* those that the replay had when `modules` was filled */
} stack_importer;

static uint64_t frame_key(uint32_t caller, uint32_t module, uint32_t rva)
{
    return nxp_hash_word(nxp_hash_word(0, (uint64_t)caller << 32 | module), rva);
}

static void resume(stack_importer *self)
{
    trace_store *store = self->records.store;

    FOR_EACH_ROW (
        row, store,
        "SELECT f.source_frame_id, ifnull(p.source_frame_id, f.orphaned * ?2), m.source_module_id,"
        " a.rva + 1 FROM nxp_sample_frame f LEFT JOIN nxp_sample_frame p ON p.id = f.parent_id"
        " JOIN nxp_sample_address a ON a.id = f.address_id"
        " JOIN nxp_sample_module m ON m.id = a.module_id WHERE f.file_id = ?1",
        SQL_VALUES(SQL_INT(self->records.file_id), SQL_INT(LOST_CALLER)))
        map_set_number(&self->numbers,
                       frame_key((uint32_t)sqlite3_column_int64(row, 1),
                                 (uint32_t)sqlite3_column_int64(row, 2),
                                 (uint32_t)sqlite3_column_int64(row, 3)),
                       (uint64_t)sqlite3_column_int64(row, 0));
    sample_records_resume(&self->records);
}

static void find_file(stack_importer *self)
{
    trace_store *store = self->records.store;
    sql_value trace = SQL_INT(store->trace_id);

    self->records.file_id = store_integer(
        store, "SELECT id FROM nxp_sample_file WHERE trace_id = ?", SQL_VALUES(trace));
    if (self->records.file_id) {
        resume(self);
        return;
    }
    self->records.file_id = store_insert(store, add_recorded_file_sql, SQL_VALUES(trace));
}

static void load_new_modules(stack_importer *self)
{
    trace_store *store = self->records.store;
    /* The last one's procedures may not all have been there. */
    int64_t first = self->modules.count ? self->modules.items[--self->modules.count].number : 0;

    FOR_EACH_ROW (row, store, recorded_modules_sql,
                  SQL_VALUES(SQL_INT(store->trace_id), SQL_INT(first)))
        *ARRAY_PUSH(&self->modules) =
            (loaded_module){(uint32_t)sqlite3_column_int64(row, 0), column_hex(row, 1),
                            (uint64_t)sqlite3_column_int64(row, 2)};
    self->procedures = self->replay->procedures;
}

/* The latest load that holds the call before a return address. Its row is made at its first use. */
static const loaded_module *find_module(stack_importer *self, uint64_t address)
{
    sample_records *records = &self->records;

    for (size_t i = self->modules.count; i-- > 0;) {
        const loaded_module *module = &self->modules.items[i];

        if (address - 1 - module->address >= module->code_bytes)
            continue;
        if (map_get(&records->modules, module->number))
            return module;

        int64_t id = store_insert(
            records->store,
            "INSERT INTO nxp_sample_module (file_id, source_module_id, name, image_path,"
            " build_id_hex, load_address_hex, is_program, is_instrumented, is_system)"
            " SELECT ?, source_module_id, name, image_path, build_id_hex, load_address_hex,"
            " name LIKE '%.exe', 1, 0 FROM nxp_module"
            " WHERE trace_id = ? AND source_module_id = ?",
            SQL_VALUES(SQL_INT(records->file_id), SQL_INT(records->store->trace_id),
                       SQL_INT(module->number)));

        map_set_id(&records->modules, module->number, id);
        return module;
    }
    return NULL;
}

/* Returns the number of the frame, or `caller` if it is left out. */
static uint32_t add_frame(stack_importer *self, uint32_t caller, uint64_t address)
{
    const loaded_module *module = find_module(self, address);

    if (!module)
        return caller;

    nxp_sampled_frame frame = {caller, module->number, (uint32_t)(address - module->address),
                               .flags = NXP_FRAME_RETURN};
    uint64_t key = frame_key(caller, frame.module, frame.rva);
    uint32_t number = (uint32_t)map_get_number(&self->numbers, key);

    if (!number) {
        number = (uint32_t)self->records.frames.count + 1;
        sample_frames_add(&self->records, number, &frame);
        map_set_number(&self->numbers, key, number);
    }
    return number;
}

static void define_stack(void *context, uint32_t kind, uint32_t key, byte_cursor bytes)
{
    stack_importer *self = context;
    trace_store *store = self->records.store;
    ARRAY_OF(uint64_t) addresses = {0};
    uint32_t top = 0;

    if (kind != NXP_DEFINITION_STACK)
        return;
    if (!self->records.file_id)
        find_file(self);
    if (self->procedures != self->replay->procedures)
        load_new_modules(self);
    while (cursor_left(&bytes) >= sizeof(uint64_t) && addresses.count < NXP_SAMPLE_MAX_DEPTH)
        *ARRAY_PUSH(&addresses) = cursor_u64(&bytes);
    for (size_t i = addresses.count; i-- > 0;)
        top = addresses.items[i] ? add_frame(self, top, addresses.items[i]) : LOST_CALLER;
    if (top && top != LOST_CALLER)
        store_run(store, "INSERT OR IGNORE INTO nxp_recorded_stack VALUES (?, ?, ?)",
                  SQL_VALUES(SQL_INT(store->trace_id), SQL_INT(key),
                             SQL_INT(sample_frames_find(&self->records, top)->id)));
    ARRAY_FREE(&addresses);
}

static void *open_importer(trace_replay *replay, byte_cursor *saved)
{
    stack_importer *self = memory_alloc(1, sizeof *self);

    (void)saved;
    /* The trace may have gone on under another name, beside another manifest. */
    store_run(replay->store,
              "UPDATE nxp_sample_file SET file_name = (SELECT file_name FROM nxp_trace"
              " WHERE id = ?1) WHERE trace_id = ?1",
              SQL_VALUES(SQL_INT(replay->store->trace_id)));
    self->replay = replay;
    self->records.store = replay->store;
    return self;
}

static void close_importer(void *context)
{
    stack_importer *self = context;

    sample_records_free(&self->records);
    map_free(&self->numbers, NULL);
    ARRAY_FREE(&self->modules);
    free(self);
}

const payload_reader recorded_stacks_reader = {
    .open = open_importer, .define = define_stack, .close = close_importer};
