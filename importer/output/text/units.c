/* Draws a share with Unicode's block characters. */
#include "output/text/units.h"

#include <math.h>

short_text format_bar(double share)
{
    short_text out = {""};
    long eighths = share > 0 ? lround(fmin(share, 1) * (BAR_COLUMNS * 8)) : 0;

    /* U+2588 is a full block, and each of the next seven is an eighth narrower. */
    for (char *at = out.text; eighths > 0; eighths -= 8) {
        *at++ = '\xe2';
        *at++ = '\x96';
        *at++ = (char)(0x88 + (eighths < 8 ? 8 - eighths : 0));
    }
    return out;
}
