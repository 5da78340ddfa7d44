/* Runs the support library against what Windows does and Wine does not, by replacing its imports.
 * The argument names the fault. */
#include "support/file.h"
#include "support/process.h"
#include "support/win32/wide.h"

#include <string.h>

#define REQUIRE(condition)                                                                         \
    ((condition) || (fprintf(stderr, "line %d: %s\n", __LINE__, error.message), exit(1), 0))
#define REAL(name) ((__typeof__(&(name)))GetProcAddress(GetModuleHandleA("kernel32"), #name))

static error_info error;
static const char *fault = "";
static int refusals, slept_ms, open_files;

static bool is(const char *name)
{
    return strcmp(fault, name) == 0;
}

static bool refuses(bool applies, DWORD code)
{
    if (!applies || refusals == 0)
        return false;
    refusals--;
    SetLastError(code);
    return true;
}

static BOOL WINAPI move(LPCWSTR from, LPCWSTR to, DWORD flags)
{
    return !refuses(true, refusals % 2 ? ERROR_ACCESS_DENIED : ERROR_SHARING_VIOLATION) &&
           REAL(MoveFileExW)(from, to, flags);
}

/* A scanner holds each file that was closed, and a pending deletion denies access. */
static HANDLE WINAPI create(LPCWSTR name, DWORD access, DWORD share, SECURITY_ATTRIBUTES *security,
                            DWORD disposition, DWORD flags, HANDLE model)
{
    if (refuses(is("capture") && access && disposition == OPEN_EXISTING, ERROR_SHARING_VIOLATION) ||
        refuses(is("lock") && access, ERROR_ACCESS_DENIED))
        return INVALID_HANDLE_VALUE;
    open_files++;
    return REAL(CreateFileW)(name, access, share, security, disposition, flags, model);
}

static BOOL WINAPI close_file(HANDLE file)
{
    open_files--;
    return REAL(CloseHandle)(file);
}

static void WINAPI pause_for(DWORD ms)
{
    slept_ms += (int)ms;
}

static BOOL WINAPI short_id(HANDLE file, BY_HANDLE_FILE_INFORMATION *status)
{
    BOOL ok = REAL(GetFileInformationByHandle)(file, status);

    status->nFileIndexHigh = status->nFileIndexLow = MAXDWORD;
    return ok;
}

/* As on ReFS, ids differ only in their upper half. They hold only while both files are open. */
static BOOL WINAPI long_id(HANDLE file, FILE_INFO_BY_HANDLE_CLASS kind, void *out, DWORD size)
{
    BYTE *id = ((FILE_ID_INFO *)out)->FileId.Identifier;

    if (is("no_ids") || !REAL(GetFileInformationByHandleEx)(file, kind, out, size))
        return FALSE;
    REQUIRE(open_files == 2);
    memcpy(id + 8, id, 8);
    memset(id, 0, 8);
    return TRUE;
}

void *__imp_MoveFileExW = move, *__imp_CreateFileW = create, *__imp_CloseHandle = close_file,
     *__imp_Sleep = pause_for, *__imp_GetFileInformationByHandle = short_id,
     *__imp_GetFileInformationByHandleEx = long_id;

int main(int argc, char **argv)
{
    string_list words = {0};
    byte_buffer text = {0};
    file_lock *lock = NULL;

    if (argc == 1)
        return puts("child") < 0;
    REQUIRE(file_write("a", "old", 3, &error) && file_write("b", "old", 3, &error));
    fault = argv[1];
    refusals = is("held") ? INT_MAX : 20;
    open_files = 0;
    if (is("rename")) {
        REQUIRE(file_write("a", "new", 3, &error) && file_read("a", &text, &error));
        REQUIRE(strcmp(text.data, "new") == 0 && refusals == 0);
    } else if (is("held")) {
        REQUIRE(!file_write("a", "new", 3, &error) && strstr(error.message, "cannot write a: "));
        REQUIRE(slept_ms == 2000 && folder_list(".", &words, &error) && words.count == 2);
    } else if (is("lock")) {
        REQUIRE(file_lock_acquire("a", false, &lock, &error) && lock && refusals == 0);
    } else if (is("capture")) {
        strings_add(&words, argv[0]);
        REQUIRE(
            process_run(&(process_options){&words, .output = &text}, &(process_result){0}, &error));
        REQUIRE(strncmp(buffer_text(&text), "child", 5) == 0);
    } else {
        REQUIRE(!file_is_same("a", "b") && file_is_same("a", "./A") && open_files == 0);
        REQUIRE(is("no_ids") || (CreateHardLinkA("c", "a", NULL) && file_is_same("a", "c")));
    }
    return 0;
}
