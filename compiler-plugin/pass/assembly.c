/* Writes sites and table entries as assembly.
 *
 * Only the assembler knows where a site is, and the back end may copy one, so each site makes its
 * own entry. Where the code is a COMDAT, the entries' section is associative, and the linker keeps
 * or drops it with the code. The PE format allows that with no other section. */
#include "pass/assembly.h"

#include "support/memory.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

/* A numeric label can be defined again in every function, so it stays right when LTO merges modules
 * and renames their symbols. A function's entry block is always emitted first, and only once. */
#define PROCEDURE_LABEL "78697"

static_assert(sizeof(nxp_image_procedure) == 28 && sizeof(nxp_image_site) == 12,
              "the text below follows these layouts");

static uint32_t entry_word(nxp_entry_type type, size_t size)
{
    return (uint32_t)type | NXP_IMAGE_VERSION << 8 | (uint32_t)(size / 4) << 16;
}

/* Escapes whatever the assembler or a template would act on. */
static void append_escaped(byte_buffer *out, const char *text)
{
    for (; *text; text++) {
        unsigned char c = (unsigned char)*text;

        if (c < ' ' || c > '~' || strchr("\"\\${|}", c))
            buffer_printf(out, "\\%03o", c);
        else
            buffer_append_char(out, *text);
    }
}

static size_t unpadded_size(const procedure *subject)
{
    return sizeof(nxp_image_procedure) + strlen(subject->name) + strlen(subject->linkage_name) +
           strlen(subject->unit) + strlen(subject->source_file) + 4;
}

size_t assembly_entry_end(const procedure *subject)
{
    return subject->entry_offset + (unpadded_size(subject) + 3) / 4 * 4;
}

/* `code` is the directive that gives code_rva. */
static void append_procedure(byte_buffer *out, nxp_entry_type type, const procedure *subject,
                             const char *code)
{
    const char *const strings[] = {subject->name, subject->linkage_name, subject->unit,
                                   subject->source_file};
    size_t size = unpadded_size(subject);

    buffer_printf(out, ".long %" PRIu32 "\n%s\n", entry_word(type, size + 3), code);
    buffer_printf(out, ".long %" PRIu32 ",%" PRIu32 ",%" PRIu32 ",0,%u\n.ascii \"",
                  (uint32_t)subject->stable_id, (uint32_t)(subject->stable_id >> 32), subject->line,
                  subject->flags | (unsigned)subject->skip_reason << 16);
    for (size_t i = 0; i < COUNT_OF(strings); i++) {
        append_escaped(out, strings[i]);
        buffer_append_text(out, "\\000");
    }
    for (; size % 4 != 0; size++)
        buffer_append_text(out, "\\000");
    buffer_append_text(out, "\"\n");
}

static void append_bytes(byte_buffer *out, const char *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        buffer_printf(out, "%s%u", i == 0 ? ".byte " : ",", (unsigned char)bytes[i]);
    buffer_append_char(out, '\n');
}

static void append_room(byte_buffer *out, const procedure *owner)
{
    static_assert(sizeof NXP_ROOM_HEAD - 1 + 4 + sizeof NXP_ROOM_TAIL - 1 == NXP_ROOM_SIZE,
                  "the three parts fill it");

    append_bytes(out, NXP_ROOM_HEAD, sizeof NXP_ROOM_HEAD - 1);
    buffer_printf(out, ".long %" PRIu32 "\n", (uint32_t)owner->stable_id);
    append_bytes(out, NXP_ROOM_TAIL, sizeof NXP_ROOM_TAIL - 1);
}

static char *reference_to(const procedure *scope)
{
    return text_format(scope->entry_offset ? ".long %sb@IMGREL+%zu" : ".long %sb@IMGREL",
                       PROCEDURE_LABEL, scope->entry_offset);
}

static void push_table_section(byte_buffer *out, const procedure *owner)
{
    buffer_printf(out, ".pushsection " NXP_IMAGE_SECTION ",\"dr\"%s\n",
                  owner->in_comdat ? ",associative," ASSEMBLY_CODE : "");
}

/* The function's own entry, if it has hooks, and then those of its zones. */
static void append_scopes(byte_buffer *out, const procedure *owner)
{
    buffer_append_text(out, ".p2align 2\n" PROCEDURE_LABEL ":\n");
    if (!owner->skip_reason)
        append_procedure(out, NXP_ENTRY_PROCEDURE, owner, ".rva " ASSEMBLY_CODE);
    for (size_t i = 0; i < owner->zones.count; i++) {
        const procedure *zone = &owner->zones.items[i];
        const procedure *parent = procedure_scope(owner, zone->parent);
        char *code = parent->skip_reason ? text_copy(".long 0") : reference_to(parent);

        append_procedure(out, NXP_ENTRY_PROCEDURE, zone, code);
        free(code);
    }
}

void assembly_append_site(byte_buffer *out, nxp_entry_type type, const procedure *scope)
{
    char *reference = reference_to(scope);

    if (type == NXP_ENTRY_ENTER || type == NXP_ENTRY_ZONE_ENTER)
        append_room(out, scope);
    /* The label follows the call, because the assembler may pad before a branch. */
    buffer_printf(out, "call %s\n.Lnxp_site${:uid}:\n",
                  type == NXP_ENTRY_FLUSH ? NXP_FLUSH_HOOK_SYMBOL : NXP_HOOK_SYMBOL);
    push_table_section(out, scope);
    if (type == NXP_ENTRY_ENTER)
        append_scopes(out, scope);
    buffer_printf(out, ".long %" PRIu32 "\n.rva .Lnxp_site${:uid}-%d\n%s\n.popsection",
                  entry_word(type, sizeof(nxp_image_site)), NXP_SITE_SIZE, reference);
    free(reference);
}

void assembly_append_zones(byte_buffer *out, const procedure *skipped)
{
    push_table_section(out, skipped);
    append_scopes(out, skipped);
    buffer_append_text(out, ".popsection");
}

void assembly_append_skipped(byte_buffer *out, const procedure *skipped)
{
    buffer_append_text(out, ".pushsection " NXP_IMAGE_SECTION ",\"dr\"\n.p2align 2\n");
    append_procedure(out, NXP_ENTRY_SKIPPED, skipped, ".long 0");
    buffer_append_text(out, ".popsection\n");
}
