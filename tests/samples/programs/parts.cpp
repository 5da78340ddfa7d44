// Functions of every shape that an address can lie in. Nothing runs it.
#define KEPT __attribute__((noinline))

extern "C" {
volatile int sink;

__declspec(dllexport) KEPT int exported_leaf(int x)
{
    return x > 5 ? x * sink : x + 3;
}

KEPT int hidden_leaf(int x)
{
    for (int i = 0; i < x; i++)
        sink = sink + i;
    return sink;
}

KEPT void raise_if(int x)
{
    if (x == 7)
        throw x;
}

__declspec(dllexport) KEPT int catches(int x)
{
    try {
        raise_if(x);
    } catch (int) {
        return hidden_leaf(x) + 1;
    }
    return 0;
}

// GCC, and Clang when it splits functions, give a cold part such a name.
KEPT int cold_part(int x) __asm__("catches.cold");
KEPT int cold_part(int x)
{
    return hidden_leaf(x) * hidden_leaf(x + 1);
}
}

namespace shapes
{
KEPT int area(int x)
{
    return catches(x) + cold_part(x);
}
} // namespace shapes

int main(int argc, char **)
{
    return shapes::area(argc) + exported_leaf(argc);
}
