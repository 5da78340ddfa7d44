// `want` waits for a std::mutex that `hold` has.
#include <atomic>
#include <mutex>
#include <thread>
#include <windows.h>

static std::mutex mutex;
static std::atomic<int> step;

__attribute__((noinline)) void hold()
{
    std::lock_guard<std::mutex> guard(mutex);

    for (step = 1; step != 2;)
        Sleep(1);
    Sleep(500);
}

__attribute__((noinline)) void want()
{
    while (step != 1)
        YieldProcessor();
    step = 2;

    std::lock_guard<std::mutex> guard(mutex);
}

int main()
{
    std::thread holder(hold), waiter(want);

    holder.join();
    waiter.join();
}
