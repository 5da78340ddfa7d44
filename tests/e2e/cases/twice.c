/* Static functions that only their place in the image tells apart. */
#define TWICE_ENTRY wide
#include "parts/kernel.c" /* NOLINT(bugprone-suspicious-include) */

void narrow(int calls);

int main(void)
{
    narrow(3);
    wide(7);
    return 0;
}
