#include "control/recover.h"

#include "drain/counting.h"
#include "drain/inherit.h"
#include "trace/closing.h"
#include "trace/output.h"

void nxp_recover(void)
{
    nxp_counting_recover();
    nxp_output_close_block(); /* the block's predictor has seen uncommitted events */
    nxp_inherit_end_cut();
    nxp_closing_recover();
}
