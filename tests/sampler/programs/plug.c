/* A DLL whose one export, NAME, works in an unnamed leaf that follows an exported one. */
/* lint-flags: -DNAME=red */
static volatile unsigned sink;

__declspec(dllexport) __attribute__((noinline)) void bystander(void)
{
    sink++;
}

__attribute__((noinline)) void unnamed(int rounds)
{
    for (int i = 0; i < rounds; i++)
        sink = sink * 31 + 7;
}

__declspec(dllexport) __attribute__((noinline)) void named_leaf(int rounds)
{
    for (int i = 0; i < rounds; i++)
        sink = sink * 33 + 5;
}

__declspec(dllexport) void NAME(int rounds)
{
    unnamed(rounds / 2);
    named_leaf(rounds / 2);
    bystander();
    sink++;
}
