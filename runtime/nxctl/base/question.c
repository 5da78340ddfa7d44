#include "base/question.h"

#include <stdatomic.h>

enum { PATIENCE_MS = 200 };
#define GIVEN_UP UINT64_MAX

static _Thread_local question *own;

void question_show_in(question *place)
{
    own = place;
}

void question_begin(void)
{
    if (own)
        *own = clock_now();
}

void question_end(void)
{
    if (own && atomic_exchange(own, 0) == GIVEN_UP) {
        free((void *)own);
        ExitThread(0);
    }
}

bool question_give_up(question *place)
{
    uint64_t asked = *place;

    return asked && clock_now() - asked >= clock_ms(PATIENCE_MS) &&
           atomic_compare_exchange_strong(place, &asked, GIVEN_UP);
}
