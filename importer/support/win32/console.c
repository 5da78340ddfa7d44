/* The console: what it is, and writing wide text to it.
 *
 * As on a POSIX terminal, standard output waits for the end of a line, and standard error does not.
 * Either holds back a character whose last bytes are still to come. */
#include "support/win32/console.h"

#include "support/memory.h"
#include "support/platform.h"
#include "support/terminal.h"
#include "support/win32/wide.h"

#include <fcntl.h>
#include <io.h>
#include <string.h>

typedef struct {
    FILE *stream; /* NULL unless it is a console */
    size_t size;
    char pending[8192]; /* a console may refuse a much longer write */
} console_stream;

static console_stream consoles[2];
static SRWLOCK lock = SRWLOCK_INIT;

static HANDLE handle_of(FILE *stream)
{
    return (HANDLE)_get_osfhandle(_fileno(stream));
}

static console_stream *console_of(const FILE *stream)
{
    for (size_t i = 0; i < COUNT_OF(consoles); i++)
        if (consoles[i].stream == stream)
            return &consoles[i];
    return NULL;
}

/* The size without an unfinished UTF-8 character at the end. */
static size_t whole_size(const char *text, size_t size)
{
    for (size_t have = 1; have <= 3 && have <= size; have++) {
        unsigned char byte = (unsigned char)text[size - have];
        size_t length = byte >= 0xf0 ? 4 : byte >= 0xe0 ? 3 : byte >= 0xc0 ? 2 : 1;

        if ((byte & 0xc0) != 0x80)
            return have < length ? size - have : size;
    }
    return size;
}

static bool write_pending(console_stream *console)
{
    static wchar_t wide[sizeof console->pending];
    size_t size = whole_size(console->pending, console->size);
    DWORD count =
        (DWORD)MultiByteToWideChar(CP_UTF8, 0, console->pending, (int)size, wide, COUNT_OF(wide));
    DWORD done = 0, written = 0;

    while (done < count &&
           WriteConsoleW(handle_of(console->stream), wide + done, count - done, &written, NULL) &&
           written)
        done += written;
    console->size -= size;
    memmove(console->pending, console->pending + size, console->size);
    return done == count;
}

static bool write_text(console_stream *console, const char *text, size_t size)
{
    bool is_due = console->stream == stderr || memchr(text, '\n', size), ok = true;

    AcquireSRWLockExclusive(&lock);
    while (size) {
        size_t room = sizeof console->pending - console->size, part = size < room ? size : room;

        memcpy(console->pending + console->size, text, part);
        console->size += part;
        text += part;
        size -= part;
        if (is_due || part == room)
            ok &= write_pending(console);
    }
    ReleaseSRWLockExclusive(&lock);
    return ok;
}

size_t console_fwrite(const void *items, size_t size, size_t count, FILE *stream)
{
    console_stream *console = console_of(stream);

    if (!console)
        return (fwrite)(items, size, count, stream);
    return size && count && write_text(console, items, size * count) ? count : 0;
}

int console_fputs(const char *text, FILE *stream)
{
    size_t size = strlen(text);

    return console_fwrite(text, 1, size, stream) == size ? 0 : EOF;
}

int console_puts(const char *text)
{
    return console_fputs(text, stdout) == EOF ? EOF : console_fputc('\n', stdout);
}

int console_fputc(int c, FILE *stream)
{
    console_stream *console = console_of(stream);
    char byte = (char)c;

    if (!console)
        return (fputc)(c, stream);
    return write_text(console, &byte, 1) ? (unsigned char)byte : EOF;
}

int console_vfprintf(FILE *stream, const char *format, va_list arguments)
{
    console_stream *console = console_of(stream);
    byte_buffer text = {0};

    if (!console)
        return (vfprintf)(stream, format, arguments);
    buffer_vprintf(&text, format, arguments);
    int size = write_text(console, buffer_text(&text), text.size) ? (int)text.size : -1;
    buffer_free(&text);
    return size;
}

int console_fprintf(FILE *stream, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    int size = console_vfprintf(stream, format, arguments);
    va_end(arguments);
    return size;
}

int console_fflush(FILE *stream)
{
    bool ok = true;

    AcquireSRWLockExclusive(&lock);
    for (size_t i = 0; i < COUNT_OF(consoles); i++)
        if (consoles[i].size && (!stream || stream == consoles[i].stream))
            ok &= write_pending(&consoles[i]);
    ReleaseSRWLockExclusive(&lock);
    return (fflush)(stream) == 0 && ok ? 0 : EOF;
}

static void flush_at_exit(void)
{
    console_fflush(NULL);
}

void console_prepare(void)
{
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    setvbuf(stdout, NULL, _IOFBF, 1 << 14);
    consoles[0].stream = terminal_is_tty(stdout) ? stdout : NULL;
    consoles[1].stream = terminal_is_tty(stderr) ? stderr : NULL;
    atexit(flush_at_exit);
}

/* Not _isatty, which says yes to NUL. */
bool terminal_is_tty(FILE *stream)
{
    DWORD mode;

    return GetConsoleMode(handle_of(stream), &mode);
}

unsigned platform_terminal_width(FILE *stream)
{
    CONSOLE_SCREEN_BUFFER_INFO screen;

    if (!GetConsoleScreenBufferInfo(handle_of(stream), &screen))
        return 0;
    return (unsigned)(screen.srWindow.Right - screen.srWindow.Left + 1);
}

bool platform_enable_colour(FILE *stream)
{
    DWORD mode;

    return GetConsoleMode(handle_of(stream), &mode) &&
           SetConsoleMode(handle_of(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}
