/* Where the dots are. */
#include "swarm.h"

#include <stdint.h>

static float random_below(float limit)
{
    static uint32_t seed;

    seed = seed * 1664525 + 1013904223;
    return limit * (float)(seed >> 8) / (1 << 24);
}

void scatter_dots(world *swarm)
{
    for (dot *each = swarm->dots; each < swarm->dots + DOTS; each++) {
        each->x = random_below(SIDE);
        each->y = random_below(SIDE);
        each->speed_x = random_below(0.2F) - 0.1F;
        each->speed_y = random_below(0.2F) - 0.1F;
    }
}

void respawn_dots(world *swarm)
{
    for (dot *each = swarm->dots; each < swarm->dots + DOTS; each++) {
        each->x = random_below(1);
        each->y = random_below(1);
    }
}

void move_dots(world *swarm)
{
    for (dot *each = swarm->dots; each < swarm->dots + DOTS; each++) {
        if (each->x + each->speed_x < 0 || each->x + each->speed_x >= SIDE)
            each->speed_x = -each->speed_x;
        if (each->y + each->speed_y < 0 || each->y + each->speed_y >= SIDE)
            each->speed_y = -each->speed_y;
        each->x += each->speed_x;
        each->y += each->speed_y;
    }
}
