/* Variables, clocks, shared libraries and the terminal on POSIX. */
#include "support/system.h"

#include "support/memory.h"
#include "support/platform.h"
#include "support/terminal.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

void program_start(const char *name, int *argc, char ***argv)
{
    (void)argc;
    (void)argv;
    error_set_program(name);
}

char *environment_get(const char *name)
{
    const char *value = getenv(name);

    return value ? text_copy(value) : NULL;
}

uint32_t process_own_id(void)
{
    return (uint32_t)getpid();
}

void platform_environment(string_list *settings)
{
    for (char **setting = environ; *setting; setting++)
        strings_add(settings, *setting);
}

static int64_t read_clock_ns(clockid_t clock)
{
    struct timespec now;

    clock_gettime(clock, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

uint64_t clock_monotonic_ns(void)
{
    return (uint64_t)read_clock_ns(CLOCK_MONOTONIC);
}

int64_t clock_epoch_ms(void)
{
    return read_clock_ns(CLOCK_REALTIME) / 1000000;
}

bool library_open(const char *name, shared_library **library, error_info *error)
{
    *library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    return *library || error_set(error, "cannot load %s", dlerror());
}

void *library_symbol(shared_library *library, const char *name)
{
    return dlsym(library, name);
}

char *library_path(shared_library *library)
{
    struct link_map *map = NULL;

    return text_copy(dlinfo(library, RTLD_DI_LINKMAP, &map) == 0 ? map->l_name : "");
}

bool terminal_is_tty(FILE *stream)
{
    return isatty(fileno(stream));
}

unsigned platform_terminal_width(FILE *stream)
{
    struct winsize size;

    return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

bool platform_enable_colour(FILE *stream)
{
    (void)stream;
    return true;
}
