/* nxprof inspect: what the compiler put in an image, and whether the code bears it out. */
#include "cli/commands.h"
#include "image/verify.h"
#include "output/text/records.h"
#include "output/text/table.h"
#include "output/text/units.h"
#include "support/memory.h"
#include "support/options.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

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

static size_t instrumented_count(const image_file *image)
{
    return image->procedures.count - image->skipped_count;
}

/* 0 if it is not known. */
static uint32_t code_size(const image_file *image, const image_procedure *procedure)
{
    pe_function function;

    if (!pe_function_at(&image->pe, procedure->code_rva, &function))
        return 0;
    return function.end_rva - function.start_rva;
}

static void add_name_and_source(text_table *table, const image_procedure *procedure)
{
    char *source = procedure->line
                       ? text_format("%s:%" PRIu32, procedure->source_file, procedure->line)
                       : text_copy(procedure->source_file);

    table_add(table, STYLE_PLAIN, procedure->name);
    table_add(table, STYLE_DIM, source);
    free(source);
}

static void print_instrumented(const image_file *image)
{
    static const table_column columns[] = {
        {"address", COLUMN_NUMBER, 2}, {"bytes", COLUMN_NUMBER, 3}, {"sites", COLUMN_NUMBER, 0},
        {"procedure", COLUMN_NAME, 0}, {"source", COLUMN_TEXT, 1},
    };
    text_table table = {.columns = columns, .column_count = COUNT_OF(columns)};

    for (size_t i = 0; i < image->procedures.count; i++) {
        const image_procedure *procedure = &image->procedures.items[i];
        char address[16];

        if (procedure->skipped)
            continue;
        uint32_t size = code_size(image, procedure);
        snprintf(address, sizeof address, "0x%" PRIx32, procedure->code_rva);
        table_add(&table, STYLE_DIM, address);
        table_add(&table, STYLE_PLAIN, size ? format_count(size).text : "");
        table_add(&table, STYLE_PLAIN, format_count((int64_t)procedure->site_count).text);
        add_name_and_source(&table, procedure);
    }
    table_print(&table);
}

static void print_skipped(const image_file *image)
{
    static const table_column columns[] = {
        {"skipped", COLUMN_TEXT, 0}, {"procedure", COLUMN_NAME, 0}, {"source", COLUMN_TEXT, 1}};
    text_table table = {.columns = columns, .column_count = COUNT_OF(columns)};

    for (size_t i = 0; i < image->procedures.count; i++) {
        const image_procedure *procedure = &image->procedures.items[i];

        if (procedure->skipped) {
            table_add(&table, STYLE_YELLOW, reason_of(procedure).text);
            add_name_and_source(&table, procedure);
        }
    }
    table_print(&table);
}

static void print_tables(const char *path, const image_file *image)
{
    size_t count = instrumented_count(image);

    style_printf(STYLE_BOLD, "%s is %sinstrumented", path, count ? "" : "not ");
    if (image->has_table)
        printf(": %s, %s, %s skipped, build id %016" PRIx64 "\n",
               format_counted((int64_t)count, "procedure").text,
               format_counted((int64_t)image->sites.count, "site").text,
               format_count((int64_t)image->skipped_count).text, image->build_id);
    else
        puts(": it has no " NXP_IMAGE_SECTION " section");
    print_instrumented(image);
    print_skipped(image);
}

static void write_procedure(record_writer *records, const image_file *image,
                            const image_procedure *procedure)
{
    uint32_t size = code_size(image, procedure);
    char stable_id[17];

    snprintf(stable_id, sizeof stable_id, "%016" PRIx64, procedure->stable_id);
    records_text(records, procedure->name);
    records_text(records, procedure->linkage_name);
    records_text(records, stable_id);
    records_text(records, procedure->source_file);
    records_integer(records, procedure->line);
    records_number(records, procedure->code_rva ? (double)procedure->code_rva : NAN);
    records_number(records, size ? (double)size : NAN);
    records_integer(records, (int64_t)procedure->site_count);
    records_text(records, procedure->skipped ? reason_of(procedure).word : NULL);
}

static void write_records(const image_file *image, int format)
{
    static const char fields[] = "name,linkage_name,stable_id_hex,source_file,source_line,"
                                 "code_rva,code_size,sites,skipped";
    record_writer records;
    char build_id[17];

    snprintf(build_id, sizeof build_id, "%016" PRIx64, image->build_id);
    records_open(&records, format);
    if (format == FORMAT_JSON)
        json_text(&records.json, "build_id_hex", image->has_table ? build_id : NULL);
    records_begin_rows(&records, "procedures", fields);
    for (size_t i = 0; i < image->procedures.count; i++)
        write_procedure(&records, image, &image->procedures.items[i]);
    records_close(&records);
}

static bool verify(const char *path, const image_file *image, int format, error_info *error)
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
    if (format == FORMAT_TABLE)
        printf("\nverified %s and %s in %s\n", format_counted((int64_t)report.sites, "site").text,
               format_counted((int64_t)report.returns, "return").text,
               format_counted((int64_t)report.instructions, "instruction").text);
    return true;
}

bool command_inspect(int argc, char **argv, error_info *error)
{
    bool verifying = false;
    int format = FORMAT_TABLE;
    const option_spec options[] = {
        {"verify", NULL, "decode the code, and check every site and return", .flag = &verifying},
        {"format", OUTPUT_FORMATS, "how to print (default: table)", .choice = &format},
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

    if (ok && format == FORMAT_TABLE)
        print_tables(operands.items[0], &image);
    else if (ok)
        write_records(&image, format);
    ok = ok && (!verifying || verify(operands.items[0], &image, format, error));
    image_close(&image);
    strings_free(&operands);
    return ok;
}
