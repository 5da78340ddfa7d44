/* Writes the long waits that have not ended, so that a hang can be read. For the holder of the
 * lock. */
#ifndef NXP_OPEN_WAITS_H
#define NXP_OPEN_WAITS_H

void nxp_describe_open_waits(void);

#endif
