/* The world of the swarm, and the steps of a frame. */
#ifndef SWARM_H
#define SWARM_H

enum { DOTS = 16000, SIDE = 64, CELLS = SIDE * SIDE };

typedef struct dot {
    float x, y, speed_x, speed_y;
    struct dot *next_in_cell;
} dot;

typedef struct world {
    dot dots[DOTS];
    dot *cells[CELLS];
    long contacts;
} world;

void world_fill(world *swarm);
void update(world *swarm, int frame);

void move_dots(world *swarm);
void scatter_dots(world *swarm);
void respawn_dots(world *swarm);

void sort_into_cells(world *swarm);
void find_contacts(world *swarm);

#endif
