/* libFuzzer target: reads any bytes as an image, then does with it all that inspect and annotate
 * do, and names addresses in it as an import of samples does. */
#include "image/code.h"
#include "image/demangle.h"
#include "image/owner.h"
#include "image/verify.h"
#include "support/memory.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { MOST_LISTED = 4, NAMED_ADDRESSES = 16 };

static void list_code(const image_file *image, const image_names *names, uint32_t rva)
{
    code_function code;
    byte_buffer text = {0};

    code_decode(&image->pe, rva, &code);
    for (size_t i = 0; i < code.instructions.count; i++) {
        const code_instruction *instruction = &code.instructions.items[i];
        const image_name *name =
            names_find(image, names, instruction->target_rva | instruction->memory_rva);

        code_format(&code, instruction, &text);
        if (name)
            buffer_append(&text, name->text, (size_t)name->length);
    }
    buffer_free(&text);
    code_free(&code);
}

static void name_addresses(const image_file *image, const image_names *names)
{
    const pe_section *code = image->pe.sections.count ? image->pe.sections.items : NULL;
    code_owner owner;

    for (uint32_t i = 0; code && i < NAMED_ADDRESSES; i++) {
        uint32_t rva = code->rva + code->size / NAMED_ADDRESSES * i;

        if (!owner_find(image, names, rva, &owner))
            continue;
        if (rva < owner.start_rva || rva >= owner.end_rva)
            abort();
        if (owner.name) {
            char *symbol = names_symbol(owner.name);

            free(demangle_symbol(symbol));
            free(symbol);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    image_file image = {0};
    error_info error = {0};
    verify_report report = {0};
    image_names names = {0};

    if (image_parse("input", data, size, &image, &error)) {
        image_verify(&image, &report);
        names_collect(&image, &names);
        name_addresses(&image, &names);
        for (size_t i = 0; i < image.procedures.count && i < MOST_LISTED; i++)
            list_code(&image, &names, image.procedures.items[i].code_rva);
    } else if (!text_starts_with(error.message, "input is ") &&
               !text_starts_with(error.message, "input has ")) {
        abort();
    }
    ARRAY_FREE(&names);
    strings_free(&report.problems);
    image_close(&image);
    return 0;
}
