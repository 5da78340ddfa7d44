/* Each source that includes this gets a copy of the function. */
#include "case.h"

LEAF(from_header)
