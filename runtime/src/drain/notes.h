/* The texts of nxp_mark, on their way from a ring to the trace. For the holder of the lock. */
#ifndef NXP_NOTES_H
#define NXP_NOTES_H

#include "drain/run.h"

/* Between runs: if the thread's next event is a note, writes the record of its text. */
void nxp_notes_prepare(const nxp_thread *thread);

/* For the note that is first in its run, and so has just been prepared. */
void nxp_notes_emit(nxp_run *run, const nxp_raw *raw);

#endif
