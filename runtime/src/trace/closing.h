/* The ways in which the open trace ends. For the holder of the lock. */
#ifndef NXP_CLOSING_H
#define NXP_CLOSING_H

#include "base/base.h"
#include "nxp_trace.h"

/* Says so, once, if the open file has been deleted. */
void nxp_closing_check_file(void);

/* Writes TRACE_END if there is any way to, and closes the file. */
bool nxp_closing_finish(nxp_end_reason reason);

/* Gives a closed file, whose TRACE_END stands at `offset`, an ending and another TRACE_END. */
void nxp_closing_amend(uint64_t number, uint64_t offset, const nxp_ending_record *ending,
                       const nxp_end_record *end);

/* Deletes and closes the file, which holds nothing of use. */
void nxp_closing_abandon(void);

/* Deletes what a killed thread left unfinished: a trace without its metadata, or a part of a
 * snapshot. */
void nxp_closing_recover(void);

#endif
