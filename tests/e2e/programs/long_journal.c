/* Puts more stores into the runtime's journal than it has room for, and prints their sum. */
#include "case.h"

void nxp_journal_store(volatile void *place, unsigned long long value);
void nxp_journal_commit(void);

int main(void)
{
    unsigned long long places[20] = {0}, sum = 0;

    for (int i = 0; i < 20; i++)
        nxp_journal_store(&places[i], 1);
    nxp_journal_commit();
    for (int i = 0; i < 20; i++)
        sum += places[i];
    printf("%d\n", (int)sum);
    return 0;
}
