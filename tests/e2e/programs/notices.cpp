// Counts what the loader runs in this image for threads. It is built as a program, as a DLL that
// the program imports, and as one that it loads and frees.
#include "case_threads.h"

static LONG constructed, too_early, callbacks, entries;

static struct Registry {
    volatile int ready;
    Registry() : ready(1)
    {
    }
} registry;

static thread_local struct Cache {
    Cache()
    {
        count_up(&constructed);
        too_early += !registry.ready;
    }
} cache;

static void NTAPI on_notice(void *, DWORD reason, void *)
{
    if (reason == DLL_THREAD_ATTACH || reason == DLL_THREAD_DETACH)
        count_up(&callbacks);
}

extern "C" {
extern const PIMAGE_TLS_CALLBACK on_notice_entry;
TLS_CALLBACK("AA", on_notice);
}

static void tell(const char *image)
{
    (void)&cache;
    printf("%s: %ld constructed, %ld too early, %ld callbacks, %ld entries\n", image, constructed,
           too_early, callbacks, entries);
}

#ifdef LIBRARY
extern "C" __declspec(dllexport) void tell_of_library()
{
    tell("library");
}

extern "C" BOOL WINAPI DllMain(HINSTANCE, DWORD reason, void *)
{
    if (reason == DLL_THREAD_ATTACH || reason == DLL_THREAD_DETACH)
        count_up(&entries);
    return TRUE;
}
#else
extern "C" __declspec(dllimport) void tell_of_library();

static DWORD WINAPI idle(void *)
{
    return 0;
}

// With an argument, it waits until the runtime's threads have started.
int main(int argc, char **)
{
    int threads = count_threads();
    HMODULE plugin = LoadLibraryA("plugin");

    REQUIRE(plugin);
    while (argc > 1 && !find_control_window(nullptr))
        Sleep(1);
    join_thread(start_thread(idle, nullptr));
    reinterpret_cast<void (*)()>(GetProcAddress(plugin, "tell_of_library"))();
    FreeLibrary(plugin);
    await_threads(threads);
    tell_of_library();
    tell("program");
}
#endif
