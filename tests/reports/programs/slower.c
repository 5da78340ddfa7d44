/* `hot` is tiny and frequent, and holds nearly all of the time. An argument makes its later calls
 * 20 times dearer. */
static volatile unsigned sink;

__attribute__((noinline)) static void hot(int rounds)
{
    for (int i = 0; i < rounds; i++)
        sink += i;
}

int main(int argc, char **argv)
{
    (void)argv;
    for (int i = 0; i < 5000000; i++)
        hot(argc > 1 && i > 1000000 ? 400 : 20);
}
