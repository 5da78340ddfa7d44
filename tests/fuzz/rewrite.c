/* libFuzzer target: hooks any bytes as an image. A refusal must name the file, and a copy must be
 * an image. The copy is then verified, as it is and with some of its bytes changed. */
#include "image/rewrite/rewrite.h"

#include "support/memory.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { LARGEST_IMAGE = 1 << 24, CHANGED_BYTES = 32 };

static bool verify(const byte_buffer *file, const image_file *original)
{
    image_file copy = {0};
    verify_report report = {0};
    bool is_image = image_parse("copy", file->data, file->size, &copy, &(error_info){0});

    if (is_image)
        rewrite_verify(&copy, original, &report);
    strings_free(&report.problems);
    image_close(&copy);
    return is_image;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static image_file runtime;
    image_file image = {0};
    error_info error = {0};
    const rewrite_request request = {"input", &image, &(debug_file){0}, &runtime, &(rule_set){0}};
    rewrite_result result = {0};

    if (!runtime.contents.size && !image_open(GRAFT_PATH, &runtime, &error))
        abort();
    if (image_parse("input", data, size, &image, &error) &&
        image.pe.size_of_image < LARGEST_IMAGE && rewrite_image(&request, &result, &error)) {
        uint64_t chance = nxp_hash(0, data, size);

        if (!verify(&result.file, &image))
            abort();
        for (int i = 0; i < CHANGED_BYTES; i++) {
            chance = nxp_hash_word(chance, 1);
            ((uint8_t *)result.file.data)[result.file.size - 1 - chance % (result.file.size / 8)] ^=
                (uint8_t)(chance >> 56);
        }
        verify(&result.file, &image);
    } else if (error.message[0] && !text_starts_with(error.message, "input ")) {
        abort();
    }
    buffer_free(&result.file);
    image_close(&image);
    return 0;
}
