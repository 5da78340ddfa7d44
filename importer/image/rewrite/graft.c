/* Grafts the runtime onto the copy, as nxp_graft.h describes.
 *
 * The loader's tables cannot grow where they are, so each is written anew with the original's
 * entries and the runtime's. The old ones stay, and nothing refers to them. */
#include "image/rewrite/copy.h"

#include <string.h>

enum { RELOCATIONS_STRIPPED = 1, MAY_BE_MOVED = 0x40, READ_ONLY_DATA = 0x40000040 };

static uint32_t runtime_rva(const hooked_copy *copy, uint64_t address)
{
    return format_rva_of(copy->runtime, address) + copy->runtime_shift;
}

static nxp_graft *find_graft(hooked_copy *copy)
{
    const nxp_pe *tables = &copy->runtime->tables;
    uint32_t rva, name_rva;

    if (!nxp_pe_export(tables, 0, &rva, &name_rva))
        return NULL;

    const char *name = tables->at(tables, name_rva, sizeof NXP_GRAFT_SYMBOL);
    return name && memcmp(name, NXP_GRAFT_SYMBOL, sizeof NXP_GRAFT_SYMBOL) == 0
               ? copy_at(copy, rva + copy->runtime_shift, sizeof(nxp_graft))
               : NULL;
}

/* The runtime's sections keep their distances, since the copy has the same alignment. */
static void add_runtime_sections(hooked_copy *copy)
{
    const pe_image *runtime = copy->runtime;

    copy->runtime_shift = copy_next_rva(copy) - runtime->sections.items[0].rva;
    for (size_t i = 0; i < runtime->sections.count; i++) {
        const pe_section *section = &runtime->sections.items[i];
        uint32_t flags = runtime->tables.sections[i].flags;
        byte_buffer bytes = {0};

        if (flags & SECTION_DISCARDABLE)
            continue;
        memset(buffer_extend(&bytes, section->size), 0, section->size);
        memcpy(bytes.data, section->bytes.data, section->bytes.size);
        copy_add_section(copy,
                         strcmp(section->name, NXP_CODE_SECTION) == 0 ? NXP_CODE_SECTION
                         : section->executable                        ? ".nxtext"
                                                                      : ".nxdata",
                         flags, &bytes);
    }
}

static bool relocate_runtime(hooked_copy *copy)
{
    if (!format_read_relocations(format_directory(copy->runtime, DIRECTORY_RELOCATIONS),
                                 &copy->relocations))
        return false;
    for (size_t i = 0; i < copy->relocations.count; i++) {
        void *place = copy_at(copy, copy->relocations.items[i] += copy->runtime_shift, 8);
        uint64_t address;

        if (!place)
            return false;
        memcpy(&address, place, sizeof address);
        address = copy->header.base +
                  (format_rva_of(copy->runtime, address) ? runtime_rva(copy, address) : 0);
        memcpy(place, &address, sizeof address);
    }
    return true;
}

static bool add_runtime_functions(hooked_copy *copy)
{
    const nxp_pe *tables = &copy->runtime->tables;
    uint32_t shift = copy->runtime_shift;

    for (size_t i = 0; i < tables->function_count; i++) {
        const nxp_pe_function *entry = &tables->functions[i];
        const nxp_pe_unwind *info = nxp_pe_unwind_of(tables, entry);

        if (!info || info->flags)
            return false;
        ARRAY_PUSH(&copy->functions)->range = (nxp_pe_function){
            entry->start_rva + shift, entry->end_rva + shift, entry->unwind_rva + shift};
    }
    return true;
}

bool graft_add_runtime(hooked_copy *copy, const pe_image *runtime)
{
    nxp_graft graft;

    copy->runtime = runtime;
    if (runtime->sections.count == 0 || runtime->tables.header->directory_count != DIRECTORY_COUNT)
        return false;
    add_runtime_sections(copy);
    if (!find_graft(copy) || !relocate_runtime(copy) || !add_runtime_functions(copy))
        return false;
    graft = *find_graft(copy);
    copy->hook_rva = (uint32_t)(graft.hook - copy->header.base);
    copy->flush_hook_rva = (uint32_t)(graft.flush_hook - copy->header.base);
    copy->personality_rva = (uint32_t)(graft.personality - copy->header.base);
    copy->stubs_rva = copy_next_rva(copy);
    return true;
}

static uint32_t add_table(hooked_copy *copy, const byte_buffer *table)
{
    return copy_next_rva(copy) + copy_add_table(copy, table->data, table->size);
}

/* Takes the bytes. */
static void set_directory(hooked_copy *copy, unsigned index, byte_buffer *table)
{
    copy->header.directories[index] = (nxp_pe_range){add_table(copy, table), (uint32_t)table->size};
    buffer_free(table);
}

static int compare_functions(const void *a, const void *b)
{
    const nxp_pe_function *first = a, *second = b;

    return first->start_rva != second->start_rva ? COMPARE(first->start_rva, second->start_rva)
                                                 : COMPARE(first->end_rva, second->end_rva);
}

static void join_functions(hooked_copy *copy)
{
    uint32_t tables_rva = copy_next_rva(copy);
    byte_buffer entries = {0}, frames = {0};

    for (size_t i = 0; i < copy->table_links.count; i++) {
        char *place = copy->tables.data + copy->table_links.items[i];
        uint32_t rva = nxp_pe_number(place, sizeof rva) + tables_rva;

        memcpy(place, &rva, sizeof rva);
    }
    ARRAY_SORT(&copy->functions, compare_functions);
    for (size_t i = 0; i < copy->functions.count; i++) {
        copy_function *function = &copy->functions.items[i];

        function->range.unwind_rva += function->has_new_unwind ? tables_rva : 0;
        buffer_append(&entries, &function->range, sizeof function->range);
        buffer_append(&frames, &function->frame, sizeof function->frame);
    }
    set_directory(copy, NXP_PE_FUNCTIONS, &entries);
    find_graft(copy)->frames_rva = add_table(copy, &frames);
    buffer_free(&frames);
}

/* The runtime imports by name alone. */
static void shift_import_names(hooked_copy *copy, uint32_t rva)
{
    uint32_t name_rva;

    for (void *entry; (name_rva = nxp_pe_number(entry = copy_at(copy, rva, 8), 4)); rva += 8)
        memcpy(entry, &(uint32_t){name_rva + copy->runtime_shift}, sizeof name_rva);
}

/* Without a directory for them, Windows looks for the slots in the section of the libraries. */
static void cover_slots(const pe_image *pe, const import_library *library, nxp_pe_range *cover)
{
    byte_cursor slots = pe_bytes_at(pe, library->slots_rva);
    uint32_t start = library->slots_rva, end = cover->rva + cover->size;

    while (cursor_u64(&slots))
        continue;
    if (start + slots.offset > end)
        end = start + (uint32_t)slots.offset;
    if (cover->rva && cover->rva < start)
        start = cover->rva;
    *cover = (nxp_pe_range){start, end - start};
}

static bool join_imports(hooked_copy *copy)
{
    enum { MOST_LIBRARIES = 4096 };
    uint32_t own_rva = copy->header.directories[NXP_PE_IMPORTS].rva;
    byte_cursor own = pe_bytes_at(copy->original, own_rva);
    byte_cursor added = format_directory(copy->runtime, NXP_PE_IMPORTS);
    nxp_pe_range *slots = &copy->header.directories[DIRECTORY_IMPORT_SLOTS];
    bool has_slots = slots->rva && slots->size;
    byte_buffer table = {0};
    import_library library;

    while (own_rva && cursor_read(&own, &library, sizeof library) && library.name_rva &&
           library.slots_rva) {
        own.failed |= table.size > MOST_LIBRARIES * sizeof library;
        library.time_date_stamp = 0;
        buffer_append(&table, &library, sizeof library);
        if (!has_slots)
            cover_slots(copy->original, &library, slots);
    }
    while (cursor_read(&added, &library, sizeof library) && library.name_rva) {
        shift_import_names(copy, library.lookups_rva += copy->runtime_shift);
        shift_import_names(copy, library.slots_rva += copy->runtime_shift);
        library.name_rva += copy->runtime_shift;
        buffer_append(&table, &library, sizeof library);
    }
    buffer_append(&table, &(import_library){0}, sizeof library);
    set_directory(copy, NXP_PE_IMPORTS, &table);
    return !own_rva || !own.failed;
}

static void relocate_pointers(hooked_copy *copy, uint32_t rva, const void *pointers, size_t count)
{
    byte_cursor rest = cursor_make(pointers, count * sizeof(uint64_t));

    for (; cursor_left(&rest); rva += sizeof(uint64_t))
        if (cursor_u64(&rest))
            *ARRAY_PUSH(&copy->relocations) = rva;
}

/* Two of the runtime's callbacks go before the original's and one after, as a linker sorts them. */
static bool join_tls(hooked_copy *copy)
{
    uint32_t runtime_tls = format_header(copy->runtime)->directories[DIRECTORY_TLS].rva;
    const void *added = copy_at(copy, runtime_tls + copy->runtime_shift, sizeof(tls_directory));
    byte_cursor own = format_directory(copy->original, DIRECTORY_TLS);
    byte_cursor own_callbacks = cursor_make(&(uint64_t){0}, sizeof(uint64_t));
    byte_buffer callbacks = {0}, table = {0};
    tls_directory tls;

    if (!added)
        return false;
    memcpy(&tls, added, sizeof tls);

    const uint64_t *ours =
        copy_at(copy, (uint32_t)(tls.callbacks - copy->header.base), 3 * sizeof *ours);
    if (!ours || (own.size && !cursor_read(&own, &tls, sizeof tls)))
        return false;
    if (own.size && tls.callbacks)
        own_callbacks = pe_bytes_at(copy->original, format_rva_of(copy->original, tls.callbacks));
    buffer_append(&callbacks, ours, 2 * sizeof *ours);
    for (uint64_t callback; (callback = cursor_u64(&own_callbacks));)
        buffer_append(&callbacks, &callback, sizeof callback);
    buffer_append(&callbacks, (uint64_t[]){ours[2], 0}, 2 * sizeof *ours);

    uint32_t callbacks_rva = add_table(copy, &callbacks);
    relocate_pointers(copy, callbacks_rva, callbacks.data, callbacks.size / sizeof *ours);
    buffer_free(&callbacks);
    tls.callbacks = copy->header.base + callbacks_rva;
    buffer_append(&table, &tls, sizeof tls);
    set_directory(copy, DIRECTORY_TLS, &table);
    relocate_pointers(copy, copy->header.directories[DIRECTORY_TLS].rva, &tls, 4);
    return !own_callbacks.failed;
}

static void add_if_code(const hooked_copy *copy, uint32_t rva, rva_list *targets)
{
    const pe_section *section = pe_section_at(copy->runtime, rva);

    if (section && section->executable)
        *ARRAY_PUSH(targets) = rva + copy->runtime_shift;
}

/* Those of the runtime's functions that it hands to the system. */
static void find_call_targets(const hooked_copy *copy, rva_list *targets)
{
    const pe_image *runtime = copy->runtime;
    rva_list places = {0};
    code_instruction one;

    add_if_code(copy, format_header(runtime)->entry_rva, targets);
    format_read_relocations(format_directory(runtime, DIRECTORY_RELOCATIONS), &places);
    for (size_t i = 0; i < places.count; i++) {
        byte_cursor bytes = pe_bytes_at(runtime, places.items[i]);

        add_if_code(copy, format_rva_of(runtime, cursor_u64(&bytes)), targets);
    }
    for (size_t i = 0; i < runtime->tables.function_count; i++) {
        const nxp_pe_function *entry = &runtime->tables.functions[i];

        for (uint32_t rva = entry->start_rva;
             rva < entry->end_rva && code_decode_one(runtime, rva, &one); rva += one.size)
            if (one.traits & CODE_TAKES_ADDRESS)
                add_if_code(copy, one.memory_rva, targets);
    }
    format_sort_rvas(targets);
    ARRAY_FREE(&places);
}

/* Control Flow Guard checks the system's calls of them too. */
static void join_call_targets(hooked_copy *copy)
{
    load_config config = format_load_config(copy->original);
    byte_cursor own = format_guard_table(copy->original, &config, config.call_targets);
    size_t stride = format_guard_stride(&config);
    void *place = copy_at(copy,
                          copy->header.directories[DIRECTORY_LOAD_CONFIG].rva +
                              (uint32_t)offsetof(load_config, call_targets),
                          sizeof(guard_table));
    byte_buffer table = {0};
    rva_list targets = {0};

    if (!config.call_targets.address || !place)
        return;
    buffer_append(&table, own.data, own.size);
    find_call_targets(copy, &targets);
    for (size_t i = 0; i < targets.count; i++)
        memcpy(memset(buffer_extend(&table, stride), 0, stride), &targets.items[i], 4);
    config.call_targets =
        (guard_table){copy->header.base + add_table(copy, &table), table.size / stride};
    memcpy(place, &config.call_targets, sizeof(guard_table));
    buffer_free(&table);
    ARRAY_FREE(&targets);
}

/* An image that had none and may not be moved must not seem to have them all. */
static void join_relocations(hooked_copy *copy)
{
    byte_cursor own = format_directory(copy->original, DIRECTORY_RELOCATIONS);
    const rva_list *added = &copy->relocations;
    byte_buffer table = {0};

    if (copy->header.flags & RELOCATIONS_STRIPPED ||
        !(own.size || copy->header.flags & NXP_PE_DLL || copy->header.dll_flags & MAY_BE_MOVED))
        return;
    buffer_append(&table, own.data, own.size);
    format_sort_rvas(&copy->relocations);
    for (size_t first = 0, end = 0; first < added->count; first = end) {
        uint32_t page = added->items[first] / PAGE_BYTES * PAGE_BYTES;

        while (end < added->count && added->items[end] - page < PAGE_BYTES)
            end++;

        size_t count = format_align(end - first, 2);
        buffer_append(&table, (uint32_t[]){page, (uint32_t)(8 + 2 * count)}, 8);
        for (size_t i = first; i < first + count; i++) {
            uint16_t entry =
                i < end ? (uint16_t)(RELOCATION_DIR64 << 12 | (added->items[i] - page)) : 0;

            buffer_append(&table, &entry, sizeof entry);
        }
    }
    set_directory(copy, DIRECTORY_RELOCATIONS, &table);
}

bool graft_join_tables(hooked_copy *copy)
{
    join_functions(copy);
    if (!join_imports(copy) || !join_tls(copy))
        return false;
    find_graft(copy)->gates_rva = add_table(copy, &copy->exit_gates);
    find_graft(copy)->gate_count = (uint32_t)(copy->exit_gates.size / sizeof(nxp_graft_gate));
    join_call_targets(copy);
    join_relocations(copy);
    if (copy->header.entry_rva) {
        find_graft(copy)->own_entry_rva = copy->header.entry_rva;
        copy->header.entry_rva = format_header(copy->runtime)->entry_rva + copy->runtime_shift;
    }
    copy_add_section(copy, NXP_HOOKED_SECTION, READ_ONLY_DATA, &copy->tables);
    return true;
}
