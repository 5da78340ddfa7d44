/* Frame 50 makes a thousand times the usual calls. */
static volatile unsigned sink;
__attribute__((noinline)) static void tiny(void)
{
    sink++;
}
__attribute__((noinline)) static void physics(int n)
{
    while (n--)
        tiny();
    sink++;
}
__attribute__((noinline)) static void frame(int i)
{
    physics(i == 50 ? 1000000 : 1000);
    sink++;
}
int main(void)
{
    for (int i = 0; i <= 50; i++)
        frame(i);
}
