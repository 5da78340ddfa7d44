/* A swarm of dots that fly through a box for 200 frames. One frame takes far too long:
 * docs/tutorial.md finds out why. */
#include "swarm.h"

#include <stdio.h>

static world swarm;

int main(void)
{
    world_fill(&swarm);
    for (int frame = 0; frame < 200; frame++)
        update(&swarm, frame);
    printf("%ld contacts\n", swarm.contacts);
    return 0;
}
