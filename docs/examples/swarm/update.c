/* One frame. */
#include "swarm.h"

void world_fill(world *swarm)
{
    scatter_dots(swarm);
}

void update(world *swarm, int frame)
{
    if (frame == 121)
        scatter_dots(swarm);
    move_dots(swarm);
    if (frame == 120)
        respawn_dots(swarm);
    sort_into_cells(swarm);
    find_contacts(swarm);
}
