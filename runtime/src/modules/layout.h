/* What hook/hooks.S knows of the counter in an entry site. counter.c checks it. */
#ifndef NXP_MODULES_LAYOUT_H
#define NXP_MODULES_LAYOUT_H

/* The counter's offset in a tally stands this many bytes before the site's return address. */
#define NXP_COUNTER_OFFSET_DISTANCE 12

#endif
