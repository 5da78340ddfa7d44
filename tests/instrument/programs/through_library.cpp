// Exceptions that start in msvcp140.dll and unwind its frames.
#include "case.h"

extern "C" {
__declspec(dllimport) void
throw_length_error(const char *) __asm__("?_Xlength_error@std@@YAXPEBD@Z");
__declspec(dllimport) void *locale_from_name(void *,
                                             const char *) __asm__("??0_Locinfo@std@@QEAA@PEBD@Z");
}

struct Tidy {
    KEPT ~Tidy()
    {
        printf("tidied\n");
    }
};

KEPT static void too_long()
{
    Tidy tidy;
    throw_length_error("too long");
}

// The constructor has members to destroy when it finds no name.
KEPT static void bad_locale()
{
    alignas(16) char locale[512];
    locale_from_name(locale, nullptr);
    TOUCH();
}

int main()
{
    REPEAT (3) {
        try {
            too_long();
        } catch (...) {
            printf("caught\n");
        }
        try {
            bad_locale();
        } catch (...) {
            printf("caught again\n");
        }
    }
}
