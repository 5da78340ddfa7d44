// Allocates through containers and a wrapper. An argument makes each order allocate once more.
#include <cstdlib>
#include <vector>

#define KEPT extern "C" __attribute__((noinline, disable_tail_calls))

static void *volatile kept;

KEPT void *xmalloc(size_t size)
{
    return std::malloc(size);
}

KEPT void fill(int count)
{
    std::vector<int> numbers;

    for (int i = 0; i < count; i++)
        // NOLINTNEXTLINE(performance-inefficient-vector-operation): the fault to find
        numbers.push_back(i); // grows
    kept = numbers.data();
}

KEPT void discard(void *block)
{
    std::free(block); // discards
}

KEPT void label()
{
    discard(kept = xmalloc(100)); // labels
}

KEPT void order(int number, bool is_wasteful)
{
    fill(8);
    for (int i = 0; i < (number == 7 ? 20000 : 1) + is_wasteful; i++)
        label();
}

KEPT void remember()
{
    kept = xmalloc(5000); // leaks
}

int main(int argc, char **)
{
    remember();
    for (int i = 0; i < 20; i++)
        order(i, argc > 1);
}
