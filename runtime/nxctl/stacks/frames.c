#include "stacks/frames.h"

#include "nxp_image.h"

enum { FIRST_BUCKETS = 1024 };

static frame **bucket_of(const frame_table *table, const frame *key)
{
    uint64_t hash = nxp_hash_word((uint64_t)key->caller, (uint64_t)key->module);

    return &table->buckets[nxp_hash_word(hash, key->rva) & (table->bucket_count - 1)];
}

static void insert(frame_table *table, frame *added)
{
    frame **bucket = bucket_of(table, added);

    added->next_in_bucket = *bucket;
    *bucket = added;
    table->count++;
}

static void grow(frame_table *table)
{
    frame_table old = *table;

    *table = (frame_table){.bucket_count = larger(FIRST_BUCKETS, 2 * old.bucket_count)};
    table->buckets = (frame **)allocate(table->bucket_count, sizeof(frame *));
    for (size_t i = 0; i < old.bucket_count; i++) {
        for (frame *moved = old.buckets[i], *next; moved; moved = next) {
            next = moved->next_in_bucket;
            insert(table, moved);
        }
    }
    free((void *)old.buckets);
}

static frame *find(const frame_table *table, const frame *key)
{
    frame *known = *bucket_of(table, key);
    uint8_t compared = NXP_FRAME_RETURN | (key->module ? 0 : NXP_FRAME_PROFILER);

    while (known && (known->caller != key->caller || known->module != key->module ||
                     known->rva != key->rva || (known->flags & compared) != key->flags))
        known = known->next_in_bucket;
    return known;
}

static frame *add(frame_table *table, module_list *modules, const frame *key, uint64_t called,
                  uint64_t now)
{
    frame *added = allocate(1, sizeof *added);

    *added = *key;
    if (added->module) {
        uint32_t inside = added->rva - (added->flags & NXP_FRAME_RETURN ? 1 : 0);

        added->module->frames++;
        if (image_section_is(image_section_at(&added->module->image, inside), NXP_CODE_SECTION))
            added->flags |= NXP_FRAME_PROFILER;
        else
            names_choose(added, modules, called, now);
    }
    added->in_profiler =
        added->flags & NXP_FRAME_PROFILER || (added->caller && added->caller->in_profiler);
    insert(table, added);
    return added;
}

frame *frames_intern(frame_table *table, module_list *modules, const unwound_stack *stack,
                     uint64_t now)
{
    frame *caller = NULL;
    uint64_t called = 0;

    for (size_t i = stack->count; i-- > 0;) {
        const unwound_frame *found = &stack->frames[i];
        const frame key = {.caller = caller,
                           .module = found->module,
                           .rva = found->rva,
                           .function_rva = found->function_rva,
                           .flags = found->is_thunk    ? NXP_FRAME_PROFILER
                                    : found->is_return ? NXP_FRAME_RETURN
                                                       : 0};

        if (table->count >= table->bucket_count)
            grow(table);
        caller = find(table, &key);
        if (!caller)
            caller = add(table, modules, &key, called, now);
        called = found->called;
    }
    return caller;
}

void frames_mark(frame *innermost)
{
    for (frame *marked = innermost; marked && !marked->is_marked; marked = marked->caller)
        marked->is_marked = true;
}

void frames_sweep(frame_table *table)
{
    for (size_t i = 0; i < table->bucket_count; i++) {
        for (frame **link = &table->buckets[i]; *link;) {
            frame *swept = *link;

            if (swept->is_marked) {
                swept->is_marked = false;
                link = &swept->next_in_bucket;
                continue;
            }
            *link = swept->next_in_bucket;
            if (swept->module)
                swept->module->frames--;
            free(swept);
            table->count--;
        }
    }
}

void frames_free(frame_table *table)
{
    frames_sweep(table);
    free((void *)table->buckets);
}
