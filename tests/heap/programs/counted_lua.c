/* Runs a script with an allocator that counts, and prints its allocations and their bytes. */
/* lint-flags: -isystem build/sources/lua5.4/src */
#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>
#include <stdlib.h>

static unsigned long long allocations, bytes;

static void *counting(void *unused, void *old, size_t old_size, size_t size)
{
    (void)unused;
    (void)old_size;
    if (!size) {
        free(old);
        return NULL;
    }

    void *block = realloc(old, size);

    allocations += block != NULL;
    bytes += block ? size : 0;
    return block;
}

int main(int argc, char **argv)
{
    lua_State *state = lua_newstate(counting, NULL);

    luaL_openlibs(state);

    int status = argc != 2 || luaL_dofile(state, argv[1]);

    lua_close(state);
    printf("%llu %llu\n", allocations, bytes);
    return status;
}
