#include "base/stream.h"

#include "base/state.h"
#include "nxp_hash.h"

/* A call that does not apply to the object fails, and leaves zeros. */
static uint64_t identify(HANDLE handle)
{
    BY_HANDLE_FILE_INFORMATION file;
    DWORD type = handle && handle != INVALID_HANDLE_VALUE ? GetFileType(handle) : FILE_TYPE_UNKNOWN;
    ULONG pipe_maker = 0;

    if (type == FILE_TYPE_UNKNOWN)
        return 0;
    nxp_zero(&file, sizeof file);
    GetFileInformationByHandle(handle, &file);
    if (type == FILE_TYPE_PIPE)
        GetNamedPipeServerProcessId(handle, &pipe_maker);
    uint64_t index = (uint64_t)file.nFileIndexHigh << 32 | file.nFileIndexLow;
    uint64_t place = (uint64_t)pipe_maker << 32 | file.dwVolumeSerialNumber;
    return nxp_hash_word(nxp_hash_word(type, place), index) | 1;
}

void nxp_stream_remember(void)
{
    nxp_stream *stream = &nxp_base_state->stream;

    stream->handle = GetStdHandle(STD_ERROR_HANDLE);
    stream->identity = identify(stream->handle);
}

static HANDLE choose(void)
{
    HANDLE current = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode = 0;

    if (!nxp_base_state) /* at start-up, when the loader lock may be taken */
        return identify(current) ? current : NULL;
    const nxp_stream *stream = &nxp_base_state->stream;
    if (stream->identity && identify(stream->handle) == stream->identity)
        return stream->handle;
    return GetConsoleMode(current, &mode) ? current : NULL;
}

/* A console would read bytes in its own code page. */
static bool write_to_console(HANDLE handle, const char *line, size_t length)
{
    wchar_t wide[NXP_STREAM_LINE_SIZE];
    DWORD mode = 0, written = 0;

    if (!GetConsoleMode(handle, &mode))
        return false;
    int count = MultiByteToWideChar(CP_UTF8, 0, line, (int)length, wide, NXP_STREAM_LINE_SIZE);
    return WriteConsoleW(handle, wide, (DWORD)count, &written, NULL);
}

void nxp_stream_write(const char *line, size_t length)
{
    HANDLE handle = choose();
    DWORD written = 0;

    if (handle && !write_to_console(handle, line, length))
        WriteFile(handle, line, (DWORD)length, &written, NULL);
    /* Without a debugger, this raises an exception that the program's handlers would see. */
    if (!handle && IsDebuggerPresent())
        OutputDebugStringA(line);
}
