/* Prints machine code with its sites marked and its targets named.
 *
 * A trace knows who called whom, but not from which instruction. So a callee's figures stand once,
 * at the first call of it, and cover them all. */
#include "output/text/views/source.h"

#include "image/code.h"
#include "image/owner.h"
#include "input/quantity.h"
#include "output/text/style.h"
#include "output/text/width.h"
#include "support/memory.h"
#include "support/terminal.h"

#include <inttypes.h>
#include <string.h>

enum { INSTRUCTION_COLUMNS = 38, OTHER_COLUMNS = 80, LEAST_NAME_COLUMNS = 32 };

typedef struct {
    const image_file *image;
    const image_procedure *procedure; /* or NULL */
    const edge_list *callees;
    const heat_time *total;
    heat_span heat; /* what has not been printed */
    bool *shown;    /* for each callee */
    image_names names;
    ARRAY_OF(code_function) pieces; /* ascending: the function, and its parts that have heat */
    source_places places;           /* of all their instructions, or none */
    bool has_lines;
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
    const char *name = kept_take(text_copy_n(text, length));

    style_printf(style, "%s", kept_take(short_name(name, list->name_columns)));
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

/* Starts the row for the bytes before `end_rva`. */
static void print_margin(listing *list, uint32_t end_rva, const source_place *place)
{
    heat_time time = {0};

    for (; list->heat.count && list->heat.items->place.rva < end_rva; list->heat.count--)
        heat_add(&time, &list->heat.items++->time);
    source_print_heat(&time, list->total);
    if (list->has_lines)
        style_printf(STYLE_DIM, "%7.0" PRIu32 " ", place ? place->outer_line : 0);
}

/* The nops before an entry site, over which the runtime writes its counter. */
static bool is_room(const listing *list, const code_instruction *instruction)
{
    enum { TAIL_SIZE = sizeof NXP_ROOM_TAIL - 1 };
    uint32_t size = instruction->size;

    if (!list->procedure || instruction->flow != FLOW_PADDING ||
        (size != TAIL_SIZE && size != NXP_ROOM_SIZE - TAIL_SIZE))
        return false;

    const image_site *site = image_site_at(
        list->procedure, instruction->rva + (size == TAIL_SIZE ? size : NXP_ROOM_SIZE));

    return site && site->type == NXP_ENTRY_ENTER;
}

static void print_instruction(const listing *list, const code_function *code,
                              const code_instruction *instruction)
{
    const pe_function *range = &code->range;
    const image_site *site =
        list->procedure ? image_site_at(list->procedure, instruction->rva) : NULL;
    uint32_t target = instruction->target_rva ? instruction->target_rva : instruction->memory_rva;
    bool inside = target > range->start_rva && target < range->end_rva;
    const image_name *name =
        inside || !target ? NULL : names_find(list->image, &list->names, target);
    bool is_ours = site || is_room(list, instruction);
    byte_buffer text = {0};

    code_format(code, instruction, &text);
    style_printf(STYLE_DIM, "%7" PRIx32 " %c ", instruction->rva,
                 instruction->is_target ? '>' : ' ');
    style_printf(is_ours ? STYLE_DIM : STYLE_PLAIN, "%-*s",
                 is_ours || name ? INSTRUCTION_COLUMNS : 0, buffer_text(&text));
    if (is_ours || name)
        style_printf(STYLE_DIM, " ; ");
    if (site)
        style_printf(STYLE_DIM, "profiler %s site", image_site_name(site->type));
    else if (is_ours)
        style_printf(STYLE_DIM, "profiler counter, in count and auto modes");
    else if (name && instruction->flow > FLOW_PADDING)
        print_callee(list, name);
    else if (name)
        print_name(list, STYLE_DIM, name->text, (size_t)name->length);
    putchar('\n');
    buffer_free(&text);
}

static void print_data(listing *list, uint32_t start_rva, uint32_t end_rva)
{
    if (start_rva < end_rva) {
        print_margin(list, end_rva, NULL);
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

static bool is_listed(const listing *list, uint32_t rva)
{
    for (size_t i = list->pieces.count; i-- > 0;)
        if (list->pieces.items[i].range.start_rva <= rva &&
            rva < list->pieces.items[i].range.end_rva)
            return true;
    return false;
}

/* Returns the entry of the function that the address belongs to. */
static uint32_t add_piece(listing *list, uint32_t rva)
{
    const pe_image *pe = &list->image->pe;
    code_instruction lone;
    code_function code;
    code_owner owner;

    if (is_listed(list, rva))
        return rva;
    if (!owner_find(list->image, &list->names, rva, &owner))
        owner = (code_owner){rva, rva + (code_decode_one(pe, rva, &lone) ? lone.size : 1), rva, 0};
    if (code_decode(pe, owner.start_rva, &code) ||
        code_decode_range(pe, (pe_function){owner.start_rva, .end_rva = owner.end_rva}, &code))
        *ARRAY_PUSH(&list->pieces) = code;
    return owner.function_rva;
}

DEFINE_ORDER(compare_pieces, code_function, COMPARE(a->range.start_rva, b->range.start_rva));

/* Lines tie the instructions to the heat of the source, so without heat they are left out. */
static void find_lines(listing *list, const annotated_image *image)
{
    if (!image->heat.count || image->debug.kind < DEBUG_INSIDE)
        return;
    FOR_EACH (const code_function, piece, &list->pieces)
        for (size_t j = 0; j < piece->instructions.count; j++)
            ARRAY_PUSH(&list->places)->rva = piece->instructions.items[j].rva;
    if (symbolizer_resolve(&image->file, image->path, &image->debug, &list->places, IGNORE_ERROR))
        for (size_t i = 0; i < list->places.count; i++)
            list->has_lines |= list->places.items[i].file != NULL;
}

static void print_pieces(listing *list)
{
    size_t printed = 0;

    for (size_t i = 0; i < list->pieces.count; i++) {
        const code_function *code = &list->pieces.items[i];
        uint32_t next_rva = code->range.start_rva;

        if (i) {
            style_printf(STYLE_DIM, "...\n");
        }
        for (size_t j = 0; j < code->instructions.count; j++, printed++) {
            const code_instruction *instruction = &code->instructions.items[j];

            print_data(list, next_rva, instruction->rva);
            next_rva = instruction->rva + instruction->size;
            print_margin(list, next_rva, list->has_lines ? &list->places.items[printed] : NULL);
            print_instruction(list, code, instruction);
        }
        print_data(list, next_rva, code->range.end_rva);
    }
}

bool disassembly_print(const annotated_image *image, const heat_time *total,
                       const edge_list *callees, error_info *error)
{
    listing list = {&image->file, image->procedure, callees,
                    total,        image->heat,      .name_columns = SIZE_MAX};
    size_t width = terminal_width(stdout);
    code_function code;

    if (image->procedure) {
        if (!code_decode(&image->file.pe, image->procedure->code_rva, &code))
            return error_set(error, "the image's function table has no code for %s",
                             image->procedure->name);
        *ARRAY_PUSH(&list.pieces) = code;
    }
    if (width)
        list.name_columns =
            width > OTHER_COLUMNS + LEAST_NAME_COLUMNS ? width - OTHER_COLUMNS : LEAST_NAME_COLUMNS;
    list.shown = memory_alloc(callees->count, sizeof *list.shown);
    names_collect(&image->file, &list.names);
    FOR_EACH (const heat_point, point, &image->heat)
        add_piece(&list, add_piece(&list, point->place.rva));
    ARRAY_SORT(&list.pieces, compare_pieces);
    find_lines(&list, image);
    source_print_title(image->path, total, list.has_lines ? "   line     RVA" : "    RVA");
    print_pieces(&list);
    print_other_callees(&list);
    FOR_EACH (code_function, piece, &list.pieces)
        code_free(piece);
    ARRAY_FREE(&list.pieces);
    source_places_free(&list.places);
    ARRAY_FREE(&list.names);
    free(list.shown);
    return true;
}
