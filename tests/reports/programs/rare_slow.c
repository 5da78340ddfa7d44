/* `lookup` is tiny and frequent, but one late call takes 200 ms. */
#include <windows.h>

static volatile unsigned sink;

__attribute__((noinline)) static void lookup(int i)
{
    sink += i;
    if (i == 90000000)
        Sleep(200);
}

int main(void)
{
    for (int i = 0; i < 100000000; i++)
        lookup(i);
}
