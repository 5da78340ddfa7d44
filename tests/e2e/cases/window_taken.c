/* Holds the control window's class, as the runtime of another release does, and then loads DLLs. */
#include "case_threads.h"

int main(void)
{
    const char *const plugins[] = {"alpha", "beta"};
    WNDCLASSA taken = {.lpfnWndProc = DefWindowProcA,
                       .hInstance = GetModuleHandleA(NULL),
                       .lpszClassName = "NexusFPCProfilerControl"};

    REQUIRE(RegisterClassA(&taken));
    int threads = count_threads();
    for (int i = 0; i < 2; i++) {
        REQUIRE(LoadLibraryA(plugins[i]));
        await_threads(threads + 1); /* the writer stays, and the window's thread gives up */
    }
    REQUIRE(!find_control_window(NULL));
    return 0;
}
