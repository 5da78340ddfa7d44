/* nxprof inspect: what the compiler put in an image, and whether the code bears it out. */
#include "cli/commands.h"
#include "cli/shared_options.h"
#include "image/verify.h"
#include "support/memory.h"

#include <inttypes.h>
#include <math.h>

enum { MOST_PROBLEMS_SHOWN = 50 };

typedef struct {
    const char *word; /* stable, for programs */
    const char *text;
} skip_reason;

static skip_reason reason_of(const image_procedure *procedure)
{
    static const skip_reason reasons[] = {
        [NXP_SKIP_NONE] = {"unknown", "for a reason that this build does not know"},
        [NXP_SKIP_NAKED] = {"naked", "naked"},
        [NXP_SKIP_OPTED_OUT] = {"opted_out", "opted out in the source"},
        [NXP_SKIP_FILTERED] = {"filtered", "filtered out by a rule"},
        [NXP_SKIP_TOO_SMALL] = {"too_small", "below -profile-min-size"},
        [NXP_SKIP_UNSUPPORTED] = {"unsupported", "unsupported kind of function"},
    };

    return reasons[procedure->skip_reason < COUNT_OF(reasons) ? procedure->skip_reason : 0];
}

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
    if (procedure->skipped) {
        sheet_text(out, "skipped", reason_of(procedure).word);
        sheet_text(out, "reason", reason_of(procedure).text)->style = STYLE_YELLOW;
    }
    sheet_end_row(out);
}

/* People get the skipped procedures in a table of their own, and programs get all in one list. */
static void print_procedures(const image_file *image, bool skipped)
{
    static const sheet_column columns[] = {
        {"address", "address", DIM | 2}, {"bytes", "code_size", 3},     {"sites", "sites", 0},
        {"procedure", "name", 0},        {"source", "source", DIM | 1}, {0}};
    static const sheet_column skipped_columns[] = {
        {"skipped", "reason", 0}, {"procedure", "name", 0}, {"source", "source", DIM | 1}, {0}};
    sheet out;

    sheet_begin(&out, "procedures",
                "name,linkage_name,stable_id_hex,source_file,source_line,code_rva,code_size,sites,"
                "skipped",
                skipped ? skipped_columns : columns);
    for (size_t i = 0; i < image->procedures.count; i++) {
        if (!printing_for_people() || image->procedures.items[i].skipped == skipped)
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
        print_procedures(image, false);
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
    print_procedures(image, false);
    print_procedures(image, true);
}

static bool verify(const char *path, const image_file *image, error_info *error)
{
    verify_report report = {0};

    if (!image->has_table) {
        error_set(error, "%s has no sites to verify", path);
        return error_hint(error, "compile and link it with -profile");
    }
    image_verify(image, &report);

    size_t problems = report.problems.count;
    for (size_t i = 0; i < problems && i < MOST_PROBLEMS_SHOWN; i++)
        note_print("%s", report.problems.items[i]);
    strings_free(&report.problems);
    if (problems) {
        error_set(error, "%s failed verification with %s", path,
                  format_counted((int64_t)problems, "problem").text);
        return error_hint(error, "was it changed after linking? Otherwise leave those procedures "
                                 "out with -profile-exclude");
    }
    if (printing_for_people())
        printf("\nverified %s and %s in %s\n", format_counted((int64_t)report.sites, "site").text,
               format_counted((int64_t)report.returns, "return").text,
               format_counted((int64_t)report.instructions, "instruction").text);
    return true;
}

bool command_inspect(int argc, char **argv, error_info *error)
{
    bool verifying = false;
    const option_spec options[] = {
        {"verify", NULL, "decode the code, and check every site and return", .flag = &verifying},
        FORMAT_OPTION,
        {0}};
    const command_spec command = {
        .name = "nxprof inspect",
        .operands = "IMAGE",
        .summary = "Says whether an .exe or .dll is instrumented, and lists its procedures with\n"
                   "those that were skipped and why.",
        .example = "nxprof inspect --verify app.exe",
        .options = options,
        .min_operands = 1,
        .max_operands = 1};
    string_list operands = {0};
    image_file image = {0};
    bool ok = options_parse(&command, argc, argv, &operands, error) &&
              image_open(operands.items[0], &image, error);

    if (ok)
        print_image(operands.items[0], &image);
    ok = ok && (!verifying || verify(operands.items[0], &image, error));
    image_close(&image);
    strings_free(&operands);
    return ok;
}
