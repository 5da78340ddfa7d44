/* nxprof inspect: what the compiler put in an image, and whether the code bears it out. */
#include "cli/commands.h"
#include "cli/instrument.h"

#include <inttypes.h>
#include <math.h>

enum { MOST_PROBLEMS_SHOWN = 50 };

/* 0 if it is not known. */
static uint32_t code_size(const image_file *image, const image_procedure *procedure)
{
    pe_function function;

    if (!pe_function_at(&image->pe, procedure->code_rva, &function))
        return 0;
    return function.end_rva - function.start_rva;
}

static void add_procedure(sheet *out, const image_file *image, const image_procedure *procedure)
{
    uint32_t size = code_size(image, procedure);

    sheet_name(out, "name", NULL, procedure->name, NULL);
    sheet_text(out, "linkage_name", procedure->linkage_name);
    sheet_printf(out, "stable_id_hex", UNIT_TEXT, "%016" PRIx64, procedure->stable_id);
    sheet_text(out, "source_file", procedure->source_file);
    sheet_integer(out, "source_line", procedure->line);
    if (procedure->line)
        sheet_printf(out, "source", UNIT_TEXT, "%s:%" PRIu32, procedure->source_file,
                     procedure->line);
    else
        sheet_text(out, "source", procedure->source_file);
    sheet_number(out, "code_rva", UNIT_INTEGER,
                 procedure->code_rva ? (double)procedure->code_rva : NAN);
    sheet_printf(out, "address", UNIT_WORD, "0x%" PRIx32, procedure->code_rva);
    sheet_number(out, "code_size", UNIT_COUNT, size ? (double)size : NAN);
    sheet_count(out, "sites", (int64_t)procedure->site_count);
    if (procedure->skipped || procedure->skip_reason) {
        sheet_text(out, procedure->skipped ? "skipped" : "only_counted",
                   image_reason_of(procedure).word);
        sheet_text(out, "reason", image_reason_of(procedure).text)->style = STYLE_YELLOW;
    }
    sheet_end_row(out);
}

typedef enum { TIMED, ONLY_COUNTED, SKIPPED } treatment;

static treatment treatment_of(const image_procedure *procedure)
{
    return procedure->skipped ? SKIPPED : procedure->skip_reason ? ONLY_COUNTED : TIMED;
}

/* People get a table for each treatment, and programs get all in one list. */
static void print_procedures(const image_file *image, treatment shown)
{
    static const sheet_column columns[] = {
        {"address", "address", DIM | 2}, {"bytes", "code_size", 3},     {"sites", "sites", 0},
        {"procedure", "name", 0},        {"source", "source", DIM | 1}, {0}};
    static const sheet_column skipped_columns[] = {
        {"skipped", "reason", 0}, {"procedure", "name", 0}, {"source", "source", DIM | 1}, {0}};
    static const sheet_column counted_columns[] = {{"only counted", "reason", 0},
                                                   {"procedure", "name", 0},
                                                   {"source", "source", DIM | 1},
                                                   {0}};
    const sheet_column *const tables[] = {columns, counted_columns, skipped_columns};
    sheet out;

    sheet_begin(&out, "procedures",
                "name,linkage_name,stable_id_hex,source_file,source_line,code_rva,code_size,sites,"
                "skipped,only_counted",
                tables[shown]);
    for (size_t i = 0; i < image->procedures.count; i++) {
        if (!printing_for_people() || treatment_of(&image->procedures.items[i]) == shown)
            add_procedure(&out, image, &image->procedures.items[i]);
    }
    sheet_end(&out);
}

static void print_image(const char *path, const image_file *image)
{
    size_t count = image->procedures.count - image->skipped_count;
    char build_id[17];

    snprintf(build_id, sizeof build_id, "%016" PRIx64, image->build_id);
    if (!printing_for_people()) {
        json_text(sheet_json(), "build_id_hex", image->has_table ? build_id : NULL);
        print_procedures(image, TIMED);
        return;
    }
    style_printf(STYLE_BOLD, "%s is %sinstrumented", path, count ? "" : "not ");
    if (image->has_table)
        printf(": %s, %s, %s skipped, build id %s\n",
               format_counted((int64_t)count, "procedure").text,
               format_counted((int64_t)image->sites.count, "site").text,
               format_count((int64_t)image->skipped_count).text, build_id);
    else
        puts(": it has no " NXP_IMAGE_SECTION " section");
    print_procedures(image, TIMED);
    print_procedures(image, ONLY_COUNTED);
    print_procedures(image, SKIPPED);
}

static bool verify(const char *path, const image_file *image, const char *original,
                   error_info *error)
{
    verify_report report = {0};

    if (!image->has_table) {
        error_set(error, "%s has no sites to verify", path);
        return error_hint(error, "compile and link it with -profile");
    }
    if (original && !image->original_path)
        return error_set(error, "%s is not a hooked copy, so it has no original", path);
    if (!image->original_path)
        image_verify(image, &report);
    else if (!instrument_verify(image, original, &report, error))
        return false;

    size_t problems = report.problems.count;
    for (size_t i = 0; i < problems && i < MOST_PROBLEMS_SHOWN; i++)
        note_print("%s", report.problems.items[i]);
    strings_free(&report.problems);
    if (problems) {
        error_set(error, "%s failed verification with %s", path,
                  format_counted((int64_t)problems, "problem").text);
        return error_hint(error,
                          "was it changed after linking? Otherwise leave those procedures "
                          "out with %s",
                          image->original_path ? "--exclude" : "-profile-exclude");
    }
    if (printing_for_people())
        printf("\nverified %s and %s in %s\n", format_counted((int64_t)report.sites, "site").text,
               format_counted((int64_t)report.returns, "return").text,
               format_counted((int64_t)report.instructions, "instruction").text);
    return true;
}

bool command_inspect(running_command *command, error_info *error)
{
    bool verifying = false;
    const char *original = NULL;
    const option_spec options[] = {
        {"verify", NULL, "decode the code, and check every site and return", .flag = &verifying},
        {"original", "FILE", "verify a hooked copy against this file", .text = &original},
        FORMAT_OPTION,
        {0}};
    const command_spec spec = {
        .operands = "IMAGE",
        .summary = "Says whether an .exe or .dll is instrumented, and lists its procedures with\n"
                   "those that were skipped and why.",
        .example = "nxprof inspect --verify app.exe",
        .options = options};
    image_file image = {0};
    bool ok = command_parse(command, spec, error) &&
              image_open(command->operands.items[0], &image, error);

    if (ok)
        print_image(command->operands.items[0], &image);
    ok = ok &&
         (!(verifying || original) || verify(command->operands.items[0], &image, original, error));
    image_close(&image);
    return ok;
}
