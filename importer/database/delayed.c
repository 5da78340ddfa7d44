/* Loads sqlite3.dll for the linker's delayed imports: from beside the program, or else from PATH.
 *
 * The first call of any SQLite function comes here, and has no way to fail. So a bad DLL ends the
 * program there, before anything has been written. */
/* lint-flags: -DSQLITE_DLL=__FILE__ -idirafter /usr/include */
#include "database/library.h"

#include "support/system.h"

#include <sqlite3.h>
#include <stdlib.h>
#include <windows.h>

#include <delayimp.h>

#define SYMBOL(name) ((__typeof__(name) *)library_symbol(library, #name))

static shared_library *library;
static char *loaded_path;

static bool check_library(error_info *error)
{
    __typeof__(sqlite3_libversion_number) *version = SYMBOL(sqlite3_libversion_number);
    __typeof__(sqlite3_vfs_find) *find = SYMBOL(sqlite3_vfs_find);
    __typeof__(sqlite3_vfs_register) *choose = SYMBOL(sqlite3_vfs_register);

    if (version && !sqlite_library_check(loaded_path, version(), error))
        return false;
    if (!version || !find || !choose)
        return error_set(error, "%s is not SQLite", loaded_path);

    sqlite3_vfs *long_paths = find("win32-longpath");
    if (long_paths)
        choose(long_paths, true);
    return true;
}

bool sqlite_library_load(const char **path, error_info *error)
{
    if (!library && library_open(SQLITE_DLL, &library, error))
        loaded_path = library_path(library);
    *path = loaded_path;
    return (library && check_library(error)) ||
           error_hint(error, "put the 64-bit " SQLITE_DLL " from nxprof's zip beside %s.exe",
                      error_program());
}

static FARPROC WINAPI on_delayed_import(unsigned event, PDelayLoadInfo import)
{
    error_info error = {0};
    const char *path;

    if (event == dliNotePreLoadLibrary && sqlite_library_load(&path, &error))
        return (FARPROC)(void *)library;
    if (event == dliFailGetProc)
        error_set(&error, "%s was built without %s", loaded_path, import->dlp.szProcName);
    else if (event != dliNotePreLoadLibrary)
        return NULL;
    exit(error_report(&error));
}

PfnDliHook __pfnDliNotifyHook2 = on_delayed_import;
PfnDliHook __pfnDliFailureHook2 = on_delayed_import;
