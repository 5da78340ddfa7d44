/* Calls that a thread of the sampled process has to answer.
 *
 * Under Wine the answer is lost if that thread ends meanwhile, and no call cuts the wait short. So
 * a supervisor gives up on the thread that asked, and starts another in its place. */
#ifndef SAMPLER_QUESTION_H
#define SAMPLER_QUESTION_H

#include "base/base.h"

/* When the open question was asked, or 0. */
typedef _Atomic uint64_t question;

/* Makes the calling thread's questions visible there. It must be allocated. */
void question_show_in(question *place);

/* These go around such a call, whose output must be on the stack. The second ends the thread if it
 * was given up. */
void question_begin(void);
void question_end(void);

/* For the supervisor: true if the answer is overdue. The place then belongs to the asker. */
bool question_give_up(question *place);

#endif
