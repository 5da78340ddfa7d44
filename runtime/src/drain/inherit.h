/* Gives a snapshot the frames that opened before its start. For the holder of the lock. */
#ifndef NXP_INHERIT_H
#define NXP_INHERIT_H

/* Between passes: makes a cut in the history. */
void nxp_inherit_cut(void);

/* Ends the preamble, if one has been begun. A killed holder may have left one. */
void nxp_inherit_end_cut(void);

#endif
