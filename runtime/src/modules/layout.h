/* What hook/hooks.S knows of the counter in an entry site, which counter.c checks, and of tail
 * calls. */
#ifndef NXP_MODULES_LAYOUT_H
#define NXP_MODULES_LAYOUT_H

/* The counter's offset in a tally stands this many bytes before the site's return address. */
#define NXP_COUNTER_OFFSET_DISTANCE 12

/* The values of a module's NXP_TAIL_DEPTH_SYMBOL. No stack is as shallow as the middle two. */
#define NXP_TAILS_JUMP 0
#define NXP_TAILS_ASK 1
#define NXP_TAILS_CHAINED 2    /* the hook has cut a chain short, so it must go on being asked */
#define NXP_TAILS_SHALLOW 8192 /* the hook would cost more than counting a call does */

#endif
