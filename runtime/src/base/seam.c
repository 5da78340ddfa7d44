#include "base/seam.h"

struct nxp_seam nxp_seam;
