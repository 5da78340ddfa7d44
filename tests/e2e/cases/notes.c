/* Frames and marks, with texts of every length, so that some run past the end of the ring. */
#include "case.h"

enum { LONGEST = 300, LAPS = 3 };

LEAF(update)

KEPT static void marks(void)
{
    static char text[LONGEST + 1];

    for (int length = 0; length <= LONGEST; length++) {
        text[length] = '\0';
        nxp_mark(text);
        text[length] = (char)('a' + length % 26);
    }
}

int main(void)
{
    REPEAT (LAPS) {
        update();
        marks();
        REQUIRE_PROFILED(nxp_frame());
    }
    nxp_mark("gr\xC3\xBC\xC3\x9F \"dich\"");
    REQUIRE(!nxp_mark(0));
    nxp_snapshot();
    nxp_stop();
    REQUIRE(!nxp_frame() && !nxp_mark("paused"));
    return 0;
}
