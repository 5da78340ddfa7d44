/* Makes a Wine prefix that works with or without a display. */
#include "cli/host/wine_prefix.h"

#include "image/posix/wine_folder.h"
#include "support/file.h"
#include "support/memory.h"
#include "support/path.h"
#include "support/process.h"

#include <string.h>

/* `words` are separated by '|'. */
static bool run_step(const char *program, const char *words, const char *prefix, error_info *error)
{
    string_list arguments = {0}, variables = {0};
    byte_buffer output = {0};
    const process_options options = {&arguments, &variables, .output = &output, .errors = &output,
                                     .no_input = true};
    process_result result;

    strings_add(&arguments, program);
    strings_split(&arguments, words, '|');
    strings_addf(&variables, "WINEPREFIX=%s", prefix);
    /* No progress window, no offer to download Mono or Gecko, and no entries in the user's menus.
     */
    strings_split(&variables,
                  "WINEDEBUG=-all|DISPLAY|WAYLAND_DISPLAY|"
                  "WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe=",
                  '|');
    bool ok = process_run(&options, &result, error);
    if (ok && result.exit_code) {
        ok = error_set(error, "cannot make the Wine prefix %s: %s ended with %d: %.*s", prefix,
                       path_name(program), result.exit_code,
                       (int)strcspn(buffer_text(&output), "\n"), buffer_text(&output));
        error_hint(error, "set WINEPREFIX to a prefix that works, or to a new folder of your own");
    }
    buffer_free(&output);
    strings_free(&variables);
    strings_free(&arguments);
    return ok;
}

/* The display driver is chosen when Wine starts, so the session that set it has to end. */
static bool wait_for_wine(const char *wine, const char *prefix, error_info *error)
{
    char *folder = path_folder(wine), *beside = path_join(folder, "wineserver");
    char *server = path_find_program(file_exists(beside) ? beside : "wineserver");
    bool ok = !server || run_step(server, "-w", prefix, error);

    free(server);
    free(beside);
    free(folder);
    return ok;
}

static bool make_prefix(const char *wine, const char *prefix, error_info *error)
{
    char *mark = path_join(prefix, WINE_FOLDER_UNFINISHED);

    note_print("making the Wine prefix %s, which happens only once", prefix);
    /* Without a display, only the null driver can make the control window. A crash must not start
     * Wine's debugger: it waits on a dialog that nobody may see, and on a busy machine the program
     * that it ends can exit with 0. */
    bool ok =
        file_write(mark, "", 0, error) &&
        run_step(wine, "reg|add|HKCU\\Software\\Wine\\Drivers|/v|Graphics|/d|x11,wayland,null|/f",
                 prefix, error) &&
        run_step(wine,
                 "reg|add|HKLM\\Software\\Microsoft\\Windows NT\\CurrentVersion\\AeDebug"
                 "|/v|Debugger|/f",
                 prefix, error) &&
        wait_for_wine(wine, prefix, error);
    if (ok)
        file_remove(mark);
    free(mark);
    return ok;
}

bool wine_prefix_prepare(const char *wine, const char *prefix, error_info *error)
{
    if (wine_folder_is_ready(prefix))
        return true;

    char *lock_path = path_join(prefix, "nxprof.lock");
    file_lock *lock = NULL;
    bool ok = folder_make(prefix, error) && file_lock_acquire(lock_path, true, &lock, error) &&
              (wine_folder_is_ready(prefix) || make_prefix(wine, prefix, error));

    file_lock_release(lock);
    free(lock_path);
    return ok;
}
