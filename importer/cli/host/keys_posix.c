#include "cli/host/keys.h"

#include "support/memory.h"

#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

static struct termios original;
static bool is_changed, has_ended;
static volatile sig_atomic_t is_interrupted;

static void note_signal(int number)
{
    (void)number;
    is_interrupted = 1;
}

bool keys_open(void)
{
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    const struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    const char *kind = getenv("TERM");

    for (size_t i = 0; i < COUNT_OF(endings); i++)
        sigaction(endings[i], &action, NULL);
    if (tcgetattr(STDIN_FILENO, &original) == 0) {
        struct termios raw = original;

        /* Without ISIG, no key can stop or end us while the terminal is in this state. */
        raw.c_lflag &= ~(tcflag_t)(ICANON | ECHO | ISIG);
        raw.c_cc[VMIN] = 1;
        raw.c_cc[VTIME] = 0;
        is_changed = tcsetattr(STDIN_FILENO, TCSANOW, &raw) == 0;
    }
    return isatty(STDOUT_FILENO) && !(kind && strcmp(kind, "dumb") == 0);
}

int keys_read(unsigned wait_ms)
{
    struct pollfd input = {STDIN_FILENO, POLLIN, 0};
    unsigned char key = KEY_NONE;

    if (!is_interrupted && poll(&input, has_ended ? 0 : 1, (int)wait_ms) > 0)
        has_ended = read(STDIN_FILENO, &key, 1) != 1;
    return is_interrupted ? KEY_INTERRUPT : key;
}

unsigned keys_screen_rows(void)
{
    struct winsize size = {0};

    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_row : 0;
}

void keys_close(void)
{
    if (is_changed)
        tcsetattr(STDIN_FILENO, TCSANOW, &original);
    is_changed = false;
}
