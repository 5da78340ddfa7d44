/* Finds room in a thread's own ring: by growing it, or by waiting for the writer. */
#ifndef NXP_RING_H
#define NXP_RING_H

#include "hook/thread.h"

/* The most that a visit appends before its event: a break, a switch, a pause and a resume. */
enum { NXP_RING_VISIT_SLOTS = 4 };

typedef enum nxp_room {
    NXP_ROOM_AT_ONCE,
    NXP_ROOM_AFTER_DELAY, /* it took a system call, whose time no procedure should get */
    NXP_ROOM_NONE,
} nxp_room;

/* Grants room for a visit whose event takes `slots`, unless the writer has stalled. */
nxp_room nxp_ring_make_room(nxp_thread *thread, size_t slots);

/* Lets the hook write up to the grant or the end of the ring. */
void nxp_ring_open(nxp_thread *thread);

size_t nxp_ring_max_size(void);

/* For the writer: clears the pages that the thread has given back. */
void nxp_ring_trim(nxp_thread *thread);

/* For the writer, once the thread has ended: returns the ring to its smallest size. */
void nxp_ring_release(nxp_thread *thread);

#endif
