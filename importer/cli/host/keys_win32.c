/* Reading the console's events needs no change of its input mode. */
#include "cli/host/keys.h"

#include <stdatomic.h>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

static DWORD original_mode;
static bool is_changed;
static atomic_bool is_interrupted;

static BOOL WINAPI note_interrupt(DWORD event)
{
    is_interrupted = true;
    return event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
}

bool keys_open(void)
{
    HANDLE output = GetStdHandle(STD_OUTPUT_HANDLE);

    SetConsoleCtrlHandler(note_interrupt, TRUE);
    is_changed = GetConsoleMode(output, &original_mode) &&
                 SetConsoleMode(output, original_mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    return is_changed;
}

static int read_console(HANDLE input, unsigned wait_ms)
{
    INPUT_RECORD event;
    DWORD count = 0;

    if (WaitForSingleObject(input, wait_ms) != WAIT_OBJECT_0 ||
        !ReadConsoleInputW(input, &event, 1, &count) || count != 1 ||
        event.EventType != KEY_EVENT || !event.Event.KeyEvent.bKeyDown)
        return KEY_NONE;
    return event.Event.KeyEvent.uChar.UnicodeChar;
}

int keys_read(unsigned wait_ms)
{
    HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
    unsigned char key = KEY_NONE;
    DWORD value = 0;

    if (is_interrupted)
        return KEY_INTERRUPT;
    if (GetConsoleMode(input, &value))
        return read_console(input, wait_ms);
    if (!PeekNamedPipe(input, NULL, 0, NULL, &value, NULL) || value == 0 ||
        !ReadFile(input, &key, 1, &value, NULL))
        Sleep(wait_ms);
    return key;
}

unsigned keys_screen_rows(void)
{
    CONSOLE_SCREEN_BUFFER_INFO screen;

    if (!GetConsoleScreenBufferInfo(GetStdHandle(STD_OUTPUT_HANDLE), &screen))
        return 0;
    return (unsigned)(screen.srWindow.Bottom - screen.srWindow.Top + 1);
}

void keys_close(void)
{
    if (is_changed)
        SetConsoleMode(GetStdHandle(STD_OUTPUT_HANDLE), original_mode);
    is_changed = false;
}
