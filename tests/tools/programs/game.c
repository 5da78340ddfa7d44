/* 41 frames, of which one rebuilds something for a long time. */
static volatile unsigned state;

__attribute__((noinline)) static void draw(void)
{
    state++;
}

__attribute__((noinline)) static void rebuild(void)
{
    for (unsigned i = 0; i < 300000000; i++)
        state = state * 3 + i; /* the hot line */
}

__attribute__((noinline)) static void frame(int number)
{
    if (number == 30)
        rebuild();
    draw();
}

int main(void)
{
    for (int number = 0; number < 41; number++)
        frame(number);
    return 0;
}
