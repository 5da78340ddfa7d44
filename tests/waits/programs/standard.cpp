// Scenes of the C++ library's primitives.
#include <condition_variable>
#include <future>
#include <mutex>
#include <shared_mutex>
#include <thread>

#include "scene.h"

static std::mutex mutex;
static std::shared_mutex shared;
static std::condition_variable condition;
static std::promise<int> promise;
static bool flag;

WAITER(mutex)
{
    std::lock_guard guard(mutex);
}

WAKER(mutex)
{
    mutex.unlock();
    TOUCH();
}

WAITER(shared)
{
    std::shared_lock guard(shared);
}

WAKER(shared)
{
    shared.unlock();
    TOUCH();
}

WAITER(condition)
{
    std::unique_lock guard(mutex);

    while (!flag)
        condition.wait(guard);
    flag = false;
}

WAKER(condition)
{
    mutex.lock();
    flag = true;
    mutex.unlock();
    condition.notify_one();
    TOUCH();
}

WAITER(future)
{
    REQUIRE(promise.get_future().get() == 7);
}

WAKER(future)
{
    promise.set_value(7);
    TOUCH();
}

WAITER(join)
{
    std::thread(linger).join();
}

int main()
{
    PLAY(mutex, [] { mutex.lock(); });
    PLAY(shared, [] { shared.lock(); });
    PLAY(condition, nullptr);
    PLAY(future, [] { promise = {}; });
    REPEAT (8)
        wait_join();
}
