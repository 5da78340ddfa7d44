/* The pace of the writer, the runtime's thread that empties the rings. */
#ifndef NXP_WRITER_H
#define NXP_WRITER_H

#include "base/base.h"

/* One turn of the writer thread. Returns how long it may sleep. */
DWORD nxp_writer_serve(void);

#endif
