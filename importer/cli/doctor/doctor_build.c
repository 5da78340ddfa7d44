/* The doctor's checks of what builds a program, and of what reads its debug information. */
#include "cli/doctor/doctor.h"

#include "image/symbolizer.h"
#include "image/verify.h"
#include "support/file.h"
#include "support/path.h"
#include "support/system.h"

#include <string.h>

static const char bare_source[] = "void __main(void) {}\n"
                                  "int main(void) { return 0; }\n"
                                  "int mainCRTStartup(void) { return 0; }\n";
static const char trial_source[] =
    "#include <stdio.h>\n"
    "#include <windows.h>\n"
    "int main(int argc, char **argv) { Sleep(argc > 1 ? 400 : 0); }\n";
enum { TRIAL_MAIN_LINE = 3 };

/* Appends what follows `label`, up to the end of that line. */
static bool append_after(byte_buffer *out, const char *text, const char *label)
{
    const char *found = strstr(text, label);

    if (found)
        buffer_append(out, found + strlen(label), strcspn(found + strlen(label), "\r\n"));
    return found != NULL;
}

bool doctor_run_trial(const process_options *options, error_info *error)
{
    process_result result;
    byte_buffer cause = {0}, hint = {0};

    if (!process_run(options, &result, error))
        return false;
    if (result.exit_code == 0)
        return true;

    const char *said = buffer_text(options->errors);
    if (!append_after(&cause, said, "error: ") && !append_after(&cause, said, "err:"))
        buffer_printf(&cause, "%s ended with code %d", path_name(options->arguments->items[0]),
                      result.exit_code);
    append_after(&hint, said, "hint: ");
    error_set(error, "%s", buffer_text(&cause));
    error_hint(error, "%s", buffer_text(&hint));
    buffer_free(&hint);
    buffer_free(&cause);
    return false;
}

/* `words` are separated by spaces. */
static bool run_driver(examination *exam, const char *words, byte_buffer *output, error_info *error)
{
    string_list arguments = {0};
    byte_buffer said = {0};

    strings_add_owned(&arguments, path_join(exam->bin, "nxcc"));
    strings_split(&arguments, words, ' ');
    bool ok = doctor_run_trial(&(process_options){&arguments, .folder = exam->folder,
                                                  .output = output ? output : &said,
                                                  .errors = &said, .no_input = true},
                               error);
    buffer_free(&said);
    strings_free(&arguments);
    return ok;
}

static bool write_source(examination *exam, const char *name, const char *text, error_info *error)
{
    char *path = path_join(exam->folder, name);
    bool ok = file_write(path, text, strlen(text), error);

    free(path);
    return ok;
}

static bool append_probed(examination *exam, const char *before, const char *label)
{
    if (!strstr(buffer_text(&exam->probe), label))
        return false;
    buffer_append_text(&exam->finding, before);
    return append_after(&exam->finding, exam->probe.data, label);
}

/* The probe fails alike for a Clang that will not do and for a missing route. Only the first is
 * Clang's fault, and then the driver advises another Clang. */
bool check_clang(examination *exam, error_info *error)
{
    bool ok = run_driver(exam, "-profile-probe", &exam->probe, &exam->probe_error);

    *error = exam->probe_error;
    if (!ok && !*error->hint)
        error_hint(error, "keep nxcc beside nxprof, as they were installed");
    return append_probed(exam, "version ", "\nclang_version=") &&
           append_probed(exam, " at ", "\nclang=") && !strstr(error->hint, "NEXUS_CLANG");
}

bool check_route(examination *exam, error_info *error)
{
    *error = exam->probe_error;
    if (!append_probed(exam, "", "\nroute="))
        return false;
    if (!append_probed(exam, ", with ", "\nplugin="))
        append_probed(exam, ", with ", "\nllvm_library=");
    return (write_source(exam, "bare.c", bare_source, error) &&
            run_driver(exam, "-profile -c bare.c -o bare.o", NULL, error)) ||
           (!*error->hint && error_hint(error, "install nxprof again, or try another Clang"));
}

bool check_linker(examination *exam, error_info *error)
{
    buffer_append_text(&exam->finding, "links a Win64 program");
    return (write_source(exam, "bare.c", bare_source, error) &&
            run_driver(exam, "-fuse-ld=lld -nostdlib bare.c -o bare.exe", NULL, error)) ||
           error_hint(error, HOST_IS_WINDOWS
                                 ? "install the whole of LLVM, which has lld-link.exe"
                                 : "install the LLD of this Clang (Debian: apt install lld-19)");
}

bool check_sysroot(examination *exam, error_info *error)
{
    buffer_append_text(&exam->finding, "has the Windows headers and the C library");
    return (write_source(exam, "trial.c", trial_source, error) &&
            run_driver(exam, "-fuse-ld=lld trial.c -o plain.exe", NULL, error)) ||
           error_hint(error,
                      HOST_IS_WINDOWS
                          ? "install Visual Studio's C++ build tools and the Windows SDK"
                          : "install mingw-w64 (Debian: apt install g++-mingw-w64-x86-64-posix)");
}

bool check_runtime(examination *exam, error_info *error)
{
    char *path = path_join(exam->folder, "trial.exe");
    image_file image = {0};
    verify_report report = {0};
    bool ok = run_driver(exam, "-profile -g trial.c -o trial.exe", NULL, error) &&
              image_open(path, &image, error);

    if (ok)
        image_verify(&image, &report);
    if (ok && (report.problems.count || !report.sites))
        ok = error_set(error, "%s", report.problems.count ? report.problems.items[0] : "no sites");
    if (!ok && !*error->hint)
        error_hint(error, "install nxprof again, or try another Clang");
    buffer_append_text(&exam->finding, "links with -profile, and the sites verify");
    strings_free(&report.problems);
    image_close(&image);
    free(path);
    return ok;
}

static bool finds_main(const image_file *image, const char *path, error_info *error)
{
    debug_file debug = debug_file_find(&image->pe, path, &(string_list){0});
    source_places places = {0};

    ARRAY_PUSH(&places)->rva = image->procedures.items[0].code_rva;
    bool ok = symbolizer_resolve(image, path, &debug, &places, error) &&
              (places.items[0].line == TRIAL_MAIN_LINE ||
               error_set(error, "it does not find the line of a function built with -g"));

    source_places_free(&places);
    debug_file_free(&debug);
    return ok;
}

bool check_symbolizer(examination *exam, error_info *error)
{
    char *path = path_join(exam->folder, "trial.exe");
    image_file image = {0};
    bool ok = symbolizer_describe(&exam->finding, error) && image_open(path, &image, error) &&
              finds_main(&image, path, error);

    image_close(&image);
    free(path);
    return ok || error_hint(error, SYMBOLIZER_ADVICE);
}
