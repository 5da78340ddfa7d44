/* Prints machine code with its sites marked and its targets named.
 *
 * A trace knows who called whom, but not from which instruction. So a callee's figures stand once,
 * at the first call of it, and cover them all. */
#include "cli/nxprof/disassembly.h"

#include "image/code.h"
#include "image/names.h"
#include "output/text/short_name.h"
#include "output/text/style.h"
#include "output/text/units.h"
#include "support/memory.h"
#include "support/terminal.h"

#include <inttypes.h>
#include <string.h>

enum { INSTRUCTION_COLUMNS = 38, OTHER_COLUMNS = 80, LEAST_NAME_COLUMNS = 32 };

typedef struct {
    const image_file *image;
    const image_procedure *procedure;
    const edge_list *callees;
    bool *shown; /* for each callee */
    image_names names;
    code_function code;
    size_t name_columns;
} listing;

/* A callee in another module is known here only by the symbol that is imported. */
static bool is_callee(const image_name *name, const profile_procedure *callee)
{
    if (name->procedure)
        return strtoull(callee->stable_id, NULL, 16) == name->procedure->stable_id;
    return strlen(callee->linkage_name) == (size_t)name->length &&
           memcmp(callee->linkage_name, name->text, (size_t)name->length) == 0;
}

static void print_name(const listing *list, text_style style, const char *text, size_t length)
{
    char *name = text_copy_n(text, length);
    byte_buffer fitted = {0};

    short_name_append(&fitted, name, list->name_columns);
    style_printf(style, "%s", buffer_text(&fitted));
    buffer_free(&fitted);
    free(name);
}

static void print_figures(const call_edge *edge)
{
    style_printf(STYLE_YELLOW, ": %s", format_counted(edge->calls, "call").text);
    if (edge->calls > edge->untimed_calls)
        style_printf(STYLE_YELLOW, ", %s", format_seconds(edge->inclusive_seconds).text);
    if (edge->untimed_calls)
        style_printf(STYLE_YELLOW, ", %s untimed", format_count(edge->untimed_calls).text);
    if (edge->open_frames)
        style_printf(STYLE_YELLOW, ", %s still open", format_count(edge->open_frames).text);
    /* A call that was only counted has no known caller. */
    if (edge->callee->untimed_calls > edge->untimed_calls)
        style_printf(STYLE_DIM, ", and perhaps untimed ones");
}

static void print_callee(const listing *list, const image_name *name)
{
    for (size_t i = 0; i < list->callees->count; i++) {
        const call_edge *edge = &list->callees->items[i];

        if (!is_callee(name, edge->callee))
            continue;
        print_name(list, STYLE_BOLD, edge->callee->name, strlen(edge->callee->name));
        if (list->shown[i])
            style_printf(STYLE_DIM, ": in the figures above");
        else
            print_figures(edge);
        list->shown[i] = true;
        return;
    }
    print_name(list, STYLE_CYAN, name->text, (size_t)name->length);
    if (name->procedure && !name->procedure->skipped)
        style_printf(STYLE_DIM, ": none timed from here");
}

static void print_instruction(const listing *list, const code_instruction *instruction)
{
    const pe_function *range = &list->code.range;
    const image_site *site = image_site_at(list->procedure, instruction->rva);
    uint32_t target = instruction->target_rva ? instruction->target_rva : instruction->memory_rva;
    bool inside = target > range->start_rva && target < range->end_rva;
    const image_name *name =
        inside || !target ? NULL : names_find(list->image, &list->names, target);
    byte_buffer text = {0};

    code_format(&list->code, instruction, &text);
    style_printf(STYLE_DIM, "%7" PRIx32 " %c ", instruction->rva,
                 instruction->is_target ? '>' : ' ');
    style_printf(site ? STYLE_DIM : STYLE_PLAIN, "%-*s", site || name ? INSTRUCTION_COLUMNS : 0,
                 buffer_text(&text));
    if (site || name)
        style_printf(STYLE_DIM, " ; ");
    if (site)
        style_printf(STYLE_DIM, "profiler %s site", image_site_name(site->type));
    else if (name && instruction->flow > FLOW_PADDING)
        print_callee(list, name);
    else if (name)
        print_name(list, STYLE_DIM, name->text, (size_t)name->length);
    putchar('\n');
    buffer_free(&text);
}

static void print_data(uint32_t start_rva, uint32_t end_rva)
{
    if (start_rva < end_rva) {
        style_printf(STYLE_DIM, "%7" PRIx32 "   %s of data", start_rva,
                     format_counted(end_rva - start_rva, "byte").text);
        putchar('\n');
    }
}

static void print_other_callees(const listing *list)
{
    bool first = true;

    for (size_t i = 0; i < list->callees->count; i++) {
        const call_edge *edge = &list->callees->items[i];

        if (list->shown[i])
            continue;
        if (first)
            puts("\nalso called, through a pointer or through code that is not listed here:");
        first = false;
        fputs("  ", stdout);
        print_name(list, STYLE_BOLD, edge->callee->label, strlen(edge->callee->label));
        print_figures(edge);
        putchar('\n');
    }
}

bool disassembly_print(const image_file *image, const image_procedure *procedure,
                       const edge_list *callees, error_info *error)
{
    listing list = {image, procedure, callees, .name_columns = SIZE_MAX};
    size_t width = terminal_width(stdout);
    uint32_t next_rva = procedure->code_rva;

    if (!code_decode(&image->pe, procedure->code_rva, &list.code))
        return error_set(error, "the image's function table has no code for %s", procedure->name);
    if (width)
        list.name_columns =
            width > OTHER_COLUMNS + LEAST_NAME_COLUMNS ? width - OTHER_COLUMNS : LEAST_NAME_COLUMNS;
    list.shown = memory_alloc(callees->count, sizeof *list.shown);
    names_collect(image, &list.names);
    for (size_t i = 0; i < list.code.instructions.count; i++) {
        const code_instruction *instruction = &list.code.instructions.items[i];

        print_data(next_rva, instruction->rva);
        print_instruction(&list, instruction);
        next_rva = instruction->rva + instruction->size;
    }
    print_data(next_rva, list.code.range.end_rva);
    print_other_callees(&list);
    ARRAY_FREE(&list.names);
    code_free(&list.code);
    free(list.shown);
    return true;
}
