/* Loads and frees instrumented DLLs, as a program with plugins or hot reload does. */
#include "case_threads.h"

typedef void (*work_function)(int leaves, void (*callback)(void));

HIDDEN static HMODULE load(const char *name)
{
    HMODULE module = LoadLibraryA(name);

    REQUIRE(module);
    return module;
}

HIDDEN static void work(HMODULE module, const char *function, int leaves)
{
    ((work_function)(void (*)(void))GetProcAddress(module, function))(leaves, NULL);
}

HIDDEN static void unload(HMODULE module)
{
    MEMORY_BASIC_INFORMATION memory;

    REQUIRE(FreeLibrary(module));
    REQUIRE(VirtualQuery(module, &memory, sizeof memory) && memory.Type != MEM_IMAGE);
}

HIDDEN static void take_turns(void)
{
    int same_address = 0;

    REPEAT (100) {
        HMODULE alpha = load("alpha");

        work(alpha, "alpha_work", 3);
        unload(alpha);
        HMODULE beta = load("beta");
        work(beta, "beta_work", 7);
        unload(beta);
        same_address += alpha == beta;
    }
    REQUIRE(same_address > 0);
}

HIDDEN static void outlive_the_first(void)
{
    HMODULE alpha = load("alpha"), beta = load("beta");

    work(alpha, "alpha_work", 3);
    work(beta, "beta_work", 7);
    unload(alpha);
    work(beta, "beta_work", 7);
    unload(beta);
}

int main(int argc, char **argv)
{
    int threads = count_threads();

    if (RUN_IS("take_turns"))
        take_turns();
    if (RUN_IS("outlive_the_first"))
        outlive_the_first();
    if (RUN_IS("failed_load")) {
        SetEnvironmentVariableA("FAIL_TO_LOAD", "1");
        REQUIRE(!LoadLibraryA("alpha"));
    }
    await_threads(threads);
    if (RUN_IS("still_loaded"))
        work(load("alpha"), "alpha_work", 3);
    return 0;
}
