/* Runs llvm-symbolizer once for all of an image's addresses, and reads its answer.
 *
 * It is told not to demangle, since a name can grow without bound. It picks a PDB by name alone,
 * and ignores it if the image has any DWARF, as mingw-w64's start-up code brings. In those cases it
 * gets a private folder, with the checked PDB and a copy of the image that hides its DWARF. */
#include "image/symbolizer.h"

#include "image/demangle.h"
#include "support/file.h"
#include "support/memory.h"
#include "support/path.h"
#include "support/utf8.h"

#include <inttypes.h>
#include <string.h>

static bool copy_file(const char *from, const char *to, error_info *error)
{
    char chunk[1 << 16];
    file_output output = {0};
    FILE *input = NULL;
    bool ok = file_open(from, "rb", &input, error) && file_output_open(&output, to, error);

    while (ok && !feof(input) && !ferror(input))
        fwrite(chunk, 1, fread(chunk, 1, sizeof chunk, input), output.stream);
    ok = ok && (!ferror(input) || error_errno(error, "cannot read %s", from)) &&
         file_output_commit(&output, error);
    file_output_discard(&output);
    if (input)
        fclose(input);
    return ok;
}

static bool copy_image(const pe_image *image, const char *to, error_info *error)
{
    const pe_section *dwarf = pe_section_named(image, ".debug_info");
    byte_buffer bytes = {0};

    buffer_append(&bytes, image->file.data, image->file.size);
    if (dwarf)
        memcpy(bytes.data + dwarf->header_offset, ".hidden", sizeof ".hidden");

    bool ok = file_write(to, bytes.data, bytes.size, error);

    buffer_free(&bytes);
    return ok;
}

/* Adds the argument that names the image. */
static bool offer_image(const image_file *image, const char *image_path, const debug_file *debug,
                        const char *folder, string_list *arguments, error_info *error)
{
    char *home = path_folder(image_path), *copy = path_join(folder, "image");
    char *expected = path_join(home, debug->name ? debug->name : "");
    char *debug_copy = text_format("%s/%s", folder, debug->name ? debug->name : "");
    bool ok = true;

    if (debug->kind == DEBUG_LINKED) {
        strings_addf(arguments, "--obj=%s", debug->path);
    } else if (debug->kind == DEBUG_INSIDE || (file_is_same(expected, debug->path) &&
                                               !pe_section_named(&image->pe, ".debug_info"))) {
        strings_addf(arguments, "--obj=%s", image_path);
    } else {
        strings_addf(arguments, "--obj=%s", copy);
        ok = copy_image(&image->pe, copy, error) && copy_file(debug->path, debug_copy, error);
    }
    free(debug_copy);
    free(expected);
    free(copy);
    free(home);
    return ok;
}

/* Ends the line in place, and steps past it. NULL at the end. */
static char *take_line(char **text)
{
    char *line = *text, *end = line ? strchr(line, '\n') : NULL;

    if (!end)
        return NULL;
    *text = end + 1;
    end[end > line && end[-1] == '\r' ? -1 : 0] = '\0';
    return line;
}

/* Cuts ":LINE:COLUMN" off the end, and returns the line. */
static uint32_t take_position(char *location)
{
    uint32_t number = 0;

    for (int i = 0; i < 2; i++) {
        char *colon = strrchr(location, ':');

        if (colon) {
            number = (uint32_t)strtoul(colon + 1, NULL, 10);
            *colon = '\0';
        }
    }
    return number;
}

/* Whether the next line ends in ":LINE:COLUMN", as no name does. */
static bool is_at_location(const char *text)
{
    size_t end = text ? strcspn(text, "\r\n") : 0;

    for (int i = 0; i < 2; i++) {
        size_t digits = 0;

        for (; end > 0 && text[end - 1] >= '0' && text[end - 1] <= '9'; end--)
            digits++;
        if (!digits || end == 0 || text[end - 1] != ':')
            return false;
        end--;
    }
    return true;
}

typedef struct {
    const char *name, *file;
    uint32_t line;
} answered_frame;

/* An answer is a name and a location for each inlined call, innermost first, and an empty line.
 * Where there is no location, the name is only the nearest symbol's, and a PDB leaves it empty. */
static bool read_place(char **text, source_place *place)
{
    answered_frame inner = {0}, outer = {0};
    char *name, *location;

    while ((name = take_line(text)) && (*name || is_at_location(*text)) &&
           (location = take_line(text))) {
        outer = (answered_frame){name, location, take_position(location)};
        if (!inner.name)
            inner = outer;
    }
    if (!name || *name || !inner.name)
        return false;
    if (place->file || strcmp(outer.file, "??") == 0 || !*outer.file)
        return true;
    place->function = *outer.name && strcmp(outer.name, "??") != 0
                          ? utf8_repaired(outer.name, DEMANGLE_MAX_BYTES)
                          : NULL;
    place->inlined_name = inner.name != outer.name ? demangle_symbol(inner.name) : NULL;
    place->file =
        utf8_repaired(strcmp(inner.file, "??") ? inner.file : outer.file, DEMANGLE_MAX_BYTES);
    place->line = inner.line;
    place->outer_file = utf8_repaired(outer.file, DEMANGLE_MAX_BYTES);
    place->outer_line = outer.line;
    return true;
}

/* Places that have a file stay as they are. */
static bool resolve(const image_file *image, const char *image_path, const debug_file *debug,
                    bool is_short, source_places *places, error_info *error)
{
    string_list arguments = {0};
    byte_buffer addresses = {0}, answer = {0};
    char *program, *folder = NULL, *list = NULL;
    bool ok = false;

    if (!symbolizer_find(&program, error))
        return false;
    strings_add_owned(&arguments, program);
    strings_split(&arguments, "--relative-address --inlines --no-demangle", ' ');
    strings_add(&arguments,
                is_short || debug->kind == DEBUG_PDB ? "--functions=short" : "--functions=linkage");
    for (size_t i = 0; i < places->count; i++)
        buffer_printf(&addresses, "0x%" PRIx32 "\n", places->items[i].rva);
    if (!folder_make_temporary(NULL, "nxprof-lines", &folder, error) ||
        !offer_image(image, image_path, debug, folder, &arguments, error) ||
        !file_write(list = path_join(folder, "addresses"), buffer_text(&addresses), addresses.size,
                    error)) {
        error_hint(error, "check the temporary folder");
        goto done;
    }
    strings_addf(&arguments, "@%s", list);
    ok = symbolizer_ask(&arguments, &answer, error);

    char *text = answer.data;

    for (size_t i = 0; ok && i < places->count; i++)
        ok = read_place(&text, &places->items[i]);
    if ((!ok && !error->message[0]) || (ok && text && *text))
        ok = error_set(error, "cannot read what %s says about %s", program, image_path);
done:
    folder_remove(folder);
    free(list);
    free(folder);
    buffer_free(&answer);
    buffer_free(&addresses);
    strings_free(&arguments);
    return ok;
}

static bool has_unplaced(const source_places *places)
{
    for (size_t i = 0; i < places->count; i++)
        if (!places->items[i].file)
            return true;
    return false;
}

static bool resolve_all(const image_file *image, const char *image_path, const debug_file *debug,
                        bool is_short, source_places *places, error_info *error)
{
    bool has_both = debug->kind == DEBUG_PDB && pe_section_named(&image->pe, ".debug_info");

    return resolve(image, image_path, debug, is_short, places, error) &&
           (!has_both || !has_unplaced(places) ||
            resolve(image, image_path, &(debug_file){.kind = DEBUG_INSIDE}, is_short, places,
                    error));
}

bool symbolizer_name(const image_file *image, const char *image_path, const debug_file *debug,
                     source_places *places, error_info *error)
{
    return resolve_all(image, image_path, debug, true, places, error);
}

static bool can_lend(const source_place *earlier, const source_place *place)
{
    return earlier->line && earlier->function && place->function &&
           strcmp(earlier->function, place->function) == 0 &&
           (!place->outer_line || place->outer_line == earlier->outer_line);
}

/* The optimiser gives line 0 to instructions that it made or merged, often in the hottest loops.
 * Each takes the line of the nearest code before it, as it does in a PDB. */
bool symbolizer_resolve(const image_file *image, const char *image_path, const debug_file *debug,
                        source_places *places, error_info *error)
{
    static const uint32_t steps[] = {1, 4, 8, 12, 16, 24, 32, 48, 64, 96};
    source_places earlier = {0};
    size_t next = 0;
    bool ok = resolve_all(image, image_path, debug, false, places, error);

    for (size_t i = 0; ok && i < places->count; i++)
        for (size_t j = 0; places->items[i].file && !places->items[i].line && j < COUNT_OF(steps);
             j++)
            ARRAY_PUSH(&earlier)->rva = places->items[i].rva - steps[j];
    ok = ok && (!earlier.count || resolve_all(image, image_path, debug, false, &earlier, error));
    for (size_t i = 0; ok && i < places->count && next < earlier.count; i++) {
        source_place *place = &places->items[i], own = *place;

        for (size_t j = 0; own.file && !own.line && j < COUNT_OF(steps); j++, next++) {
            if (!place->line && can_lend(&earlier.items[next], place)) {
                *place = earlier.items[next];
                place->rva = own.rva;
                earlier.items[next] = own;
            }
        }
    }
    source_places_free(&earlier);
    return ok;
}

void source_place_free(source_place *place)
{
    free(place->function);
    free(place->inlined_name);
    free(place->file);
    free(place->outer_file);
}

void source_places_free(source_places *places)
{
    for (size_t i = 0; i < places->count; i++)
        source_place_free(&places->items[i]);
    ARRAY_FREE(places);
}
