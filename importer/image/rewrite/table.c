/* Writes the copy's table of procedures and sites, as nxp_image.h lays it out. */
#include "image/rewrite/copy.h"

#include "support/memory.h"
#include "support/path.h"

#include <string.h>

enum { READ_ONLY_DATA = 0x40000040, LONGEST_STRING = 8192 };

static void append_string(byte_buffer *table, const char *text)
{
    size_t size = strlen(text);

    if (size > LONGEST_STRING) {
        for (size = LONGEST_STRING; ((uint8_t)text[size] & 0xC0) == 0x80;)
            size--;
    }
    buffer_append(table, text, size);
    buffer_append_char(table, '\0');
}

static void append_procedure(byte_buffer *table, const copy_procedure *procedure,
                             const char *module_name)
{
    const code_part *head = procedure->head;
    char *unit = path_stem(head->source_file ? head->source_file : module_name);
    nxp_image_procedure fields = {
        .entry = {procedure->is_hooked ? NXP_ENTRY_PROCEDURE : NXP_ENTRY_SKIPPED, NXP_IMAGE_VERSION,
                  0},
        .code_rva = head->start_rva,
        .stable_id = procedure->stable_id,
        .line = head->line,
        .flags = NXP_PROCEDURE_HOOKED,
        .skip_reason = (uint16_t)procedure->reason};
    size_t start = table->size;

    buffer_extend(table, sizeof fields);
    append_string(table, procedure->name);
    append_string(table, head->symbol ? head->symbol : procedure->name);
    append_string(table, unit);
    append_string(table, head->source_file ? head->source_file : "");
    while (table->size % sizeof(uint32_t))
        buffer_append_char(table, '\0');
    buffer_append(table, &(uint32_t){procedure->frame_size}, sizeof(uint32_t));
    fields.entry.words = (uint16_t)((table->size - start) / sizeof(uint32_t));
    memcpy(table->data + start, &fields, sizeof fields);
    free(unit);
}

void table_add_section(hooked_copy *copy, const char *module_name)
{
    byte_buffer table = {0};

    buffer_append(&table, &(uint32_t){0}, sizeof(uint32_t)); /* no section may be empty */
    for (size_t i = 0; i < copy->procedures.count; i++) {
        const copy_procedure *procedure = &copy->procedures.items[i];
        uint32_t entry_rva = copy_next_rva(copy) + (uint32_t)table.size;

        append_procedure(&table, procedure, module_name);
        for (size_t k = 0; k < procedure->site_count; k++) {
            const image_site *site = &copy->sites.items[procedure->first_site + k];
            nxp_image_site fields = {
                {(uint8_t)site->type, NXP_IMAGE_VERSION, sizeof fields / sizeof(uint32_t)},
                site->rva,
                entry_rva};

            buffer_append(&table, &fields, sizeof fields);
        }
    }
    copy_add_section(copy, NXP_IMAGE_SECTION, READ_ONLY_DATA, &table);
}
