/* Which dots touch. Only those in one cell of a grid are compared. */
#include "swarm.h"

#include <math.h>
#include <string.h>

void sort_into_cells(world *swarm)
{
    memset((void *)swarm->cells, 0, sizeof swarm->cells);
    for (dot *each = swarm->dots; each < swarm->dots + DOTS; each++) {
        dot **cell = &swarm->cells[(int)each->y * SIDE + (int)each->x];

        each->next_in_cell = *cell;
        *cell = each;
    }
}

void find_contacts(world *swarm)
{
    for (int cell = 0; cell < CELLS; cell++) {
        for (const dot *a = swarm->cells[cell]; a; a = a->next_in_cell) {
            for (const dot *b = a->next_in_cell; b; b = b->next_in_cell)
                swarm->contacts += fabsf(a->x - b->x) + fabsf(a->y - b->y) < 0.01F;
        }
    }
}
